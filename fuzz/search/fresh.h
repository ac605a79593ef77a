/* One attempt at a new case. Each returns whether the draft fits; if not, it is left as it last stood. */
#ifndef BRINK_SEARCH_FRESH_H
#define BRINK_SEARCH_FRESH_H

#include "search/draft.h"

bool draft_any(draft *work, const search *searcher, random_stream *random);
bool draft_small(draft *work, const search *searcher, random_stream *random);

/* Brings a settled draft inside what projection alone cannot guarantee. */
bool draft_mend(draft *work, random_stream *random);

#endif
