/* Made-up bugs, drawn from what is known of size bugs in general: each fires where a few clauses hold. The
 * best next case is the one that would catch the most of those that earlier cases have not. */
#ifndef BRINK_SEARCH_BETS_H
#define BRINK_SEARCH_BETS_H

#include "search/traits.h"

enum { BET_COUNT = 512, BET_CLAUSES = 4 };

/* Plain data. A bet has a clause in each row, some of which ask nothing. */
typedef struct {
    int count;
    uint8_t stakes[BET_COUNT]; /* in proportion to the chance that the bug is there and has not shown */
    clause clauses[BET_CLAUSES][BET_COUNT];
} bet_book;

void bets_place(bet_book *book, const search *searcher, const trait_table *table, random_stream *random);

/* The stakes of the bets that a case with these traits meets. */
int bets_worth(const bet_book *book, const int64_t values[MAX_TRAITS]);

/* Divides those stakes by 2^halvings. */
void bets_discount(bet_book *book, const int64_t values[MAX_TRAITS], int halvings);

/* Gives the clauses of one that is likely still open. The book must have some. */
void bets_pick(const bet_book *book, random_stream *random, clause picked[BET_CLAUSES]);

#endif
