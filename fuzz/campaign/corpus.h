/* The cases of one target that reached something new. Its jobs share them in memory, and only the supervisor
 * writes them down. Engines start empty, and are handed what others have kept. */
#ifndef BRINK_CAMPAIGN_CORPUS_H
#define BRINK_CAMPAIGN_CORPUS_H

#include "campaign/options.h"

typedef struct corpus corpus;

/* Lists what earlier runs stored, and reads none of it. Processes forked later share the corpus. */
corpus *corpus_open(const target *tested, const campaign_options *options, GError **error);
void corpus_free(corpus *kept);

/* Writes the cases that are not on disk yet. */
bool corpus_save(corpus *kept, GError **error);

/* After a last corpus_save: if the corpus is large, removes stored cases that ran and added nothing. */
void corpus_thin(const corpus *kept);

/* How many cases reached something new in this run, the stored ones aside. */
int corpus_gains(const corpus *kept);

/* One engine's place in the corpus. Starts as zeros and `kept`. */
typedef struct {
    corpus *kept;
    int next_shared;
    int lent; /* 1 + the number of the stored case that was handed out last, until it has run; else 0 */
} corpus_reader;

/* Gives a case that the reader has not run: one that another process kept, or else a stored one. */
bool corpus_next(corpus_reader *reader, test_case *next);

/* Call it for each case that the engine tried. `feedback` is NULL unless the case may be kept. */
void corpus_note(corpus_reader *reader, const test_case *ran, const uint8_t *feedback);

#endif
