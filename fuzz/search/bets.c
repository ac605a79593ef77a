/* The odds of the made-up bugs. They know of limits, tiles, guards and fast paths, and nothing of any
 * operator or kernel. */
#include "search/bets.h"

enum { FIRST_STAKE = 128, TILE_BITS = 11, PICKS = 3 };

static int64_t power_within(random_stream *random, int least, int most) {
    return INT64_C(1) << (least + random_below(random, most - least + 1));
}

static int any_trait(const trait_table *table, trait_kind kind, random_stream *random) {
    const int count = table->first[kind + 1] - table->first[kind];
    return count ? table->first[kind] + (int)random_below(random, count) : -1;
}

/* Code mostly goes wrong on what it counts or reaches, and less often on a stride or an argument alone. */
static int any_size(const trait_table *table, random_stream *random) {
    return table->usual_count && !random_one_in(random, 3) ? (int)random_below(random, table->usual_count)
                                                           : any_trait(table, TRAIT_SIZE, random);
}

/* Past a limit, by a margin that the bug may need to show, and not so far that something else stops the case.
 */
static clause past(int size, int64_t limit, random_stream *random) {
    const int64_t least = limit + 1 + (random_one_in(random, 2) ? 0 : (int64_t)random_below(random, limit));
    return clause_between(size, least, least * power_within(random, 3, 12),
                          least + (int64_t)random_below(random, least));
}

static clause trigger(int size, random_stream *random) {
    const int64_t limit = INT64_C(1) << (random_one_in(random, 3) ? 32 : 31);
    const int64_t tile = power_within(random, 2, TILE_BITS);
    switch (random_below(random, 16)) {
    case 0:
    case 1:
    case 2:
        /* A round-up or a last step overflows, and beyond the limit a guard takes over. */
        return clause_between(size, limit - tile, limit - 1, limit - 1);
    case 3:
        /* What is narrowed is negative, or small again. */
        return clause_between(size, limit + 1, limit + (limit >> 32 ? tile : limit - 1),
                              limit + 1 + tile / 2);
    case 4:
    case 5:
        /* The code multiplies the size by a number of its own, and guards the size itself. */
        return clause_between(size, limit / power_within(random, 1, 5), limit - 1, limit - 1);
    case 6:
        return past(size, INT64_C(1) << (random_one_in(random, 2) ? 16 : 24), random);
    case 7:
        return past(size, power_within(random, 8, 30), random);
    default:
        return past(size, INT64_C(1) << (31 + random_below(random, 2)), random);
    }
}

/* A 32-bit path, or one for short rows, behind a guard on another size. */
static clause guard(int size, random_stream *random) {
    const int64_t most = random_one_in(random, 3)   ? power_within(random, 4, 16)
                         : random_one_in(random, 5) ? UINT32_MAX
                                                    : INT32_MAX;
    return clause_between(size, 1, most, most);
}

/* An axis that is more than a formality. */
static clause floor_of(int size, random_stream *random) {
    const int64_t least = power_within(random, 1, random_one_in(random, 2) ? 2 : 10);
    return clause_between(size, least, INT64_MAX, least + (int64_t)random_below(random, least));
}

/* One of the code's paths: a vectorized kernel, a ragged tail, a reversed axis, a sibling kernel, a rank or a
 * layout. */
static clause path(const search *searcher, const trait_table *table, random_stream *random) {
    const trait_kind kind = (trait_kind)random_below(random, TRAIT_KINDS);
    if (kind == TRAIT_SIZE && table->field_count) {
        const int size = (int)random_below(random, table->field_count);
        return random_one_in(random, 3) ? clause_remainder(size, 2, 1)
                                        : clause_remainder(size, power_within(random, 1, 5), 0);
    }
    const int chosen = kind == TRAIT_SIZE ? -1 : any_trait(table, kind, random);
    const field_declaration *field = &searcher->op->fields[table->entries[MAX(chosen, 0)].aim.subject.field];
    const int64_t value = kind == TRAIT_SIGN     ? 1
                          : kind == TRAIT_CHOICE ? (int64_t)random_below(random, (uint64_t)field->most + 1)
                          : kind == TRAIT_LENGTH ? MAX(field->shortest, 1) + (int64_t)random_below(random, 4)
                          : random_one_in(random, 2) ? LAYOUT_DENSE
                                                     : LAYOUT_STRIDED;
    return clause_between(chosen, value, value, value);
}

void bets_place(bet_book *book, const search *searcher, const trait_table *table, random_stream *random) {
    const clause nothing = clause_between(0, INT64_MIN, INT64_MAX, 0);
    book->count = table->first[TRAIT_SIZE + 1] ? BET_COUNT : 0;
    memset(book->stakes, FIRST_STAKE, sizeof book->stakes);
    for (int bet = 0; bet < book->count; bet++) {
        const int size = any_size(table, random);
        const clause drawn[BET_CLAUSES] = {
            random_one_in(random, 3) ? nothing : path(searcher, table, random),
            random_one_in(random, 2) ? nothing : floor_of(any_size(table, random), random),
            random_one_in(random, 2) ? nothing : guard(any_size(table, random), random)};
        for (int row = 0; row < BET_CLAUSES - 1; row++) {
            const bool fits = drawn[row].trait >= 0 && (drawn[row].trait != size || drawn[row].modulus);
            book->clauses[row][bet] = fits ? drawn[row] : nothing;
        }
        book->clauses[BET_CLAUSES - 1][bet] = trigger(size, random);
    }
}

/* Sieves by the rarest clause first. A branch on each outcome would be mispredicted too often. */
static int list_met(const bet_book *book, const int64_t *values, uint16_t met[BET_COUNT]) {
    int count = book->count;
    for (int row = BET_CLAUSES - 1; row >= 0; row--) {
        const int before = count;
        count = 0;
        for (int i = 0; i < before; i++) {
            const uint16_t bet = row == BET_CLAUSES - 1 ? (uint16_t)i : met[i];
            const clause *tested = &book->clauses[row][bet];
            met[count] = bet;
            count += clause_allows(tested, values[tested->trait]);
        }
    }
    return count;
}

int bets_worth(const bet_book *book, const int64_t values[MAX_TRAITS]) {
    uint16_t met[BET_COUNT];
    int worth = 0;
    for (int i = list_met(book, values, met); i > 0; i--) {
        worth += book->stakes[met[i - 1]];
    }
    return worth;
}

void bets_discount(bet_book *book, const int64_t values[MAX_TRAITS], int halvings) {
    uint16_t met[BET_COUNT];
    for (int i = list_met(book, values, met); i > 0; i--) {
        book->stakes[met[i - 1]] >>= halvings;
    }
}

void bets_pick(const bet_book *book, random_stream *random, clause picked[BET_CLAUSES]) {
    uint64_t best = random_below(random, book->count);
    for (int i = 1; i < PICKS; i++) {
        const uint64_t other = random_below(random, book->count);
        best = book->stakes[other] > book->stakes[best] ? other : best;
    }
    for (int row = 0; row < BET_CLAUSES; row++) {
        picked[row] = book->clauses[row][best];
    }
}
