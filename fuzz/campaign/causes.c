/* Entries are only ever added, and are whole before they are counted, so readers take no lock. */
#include "campaign/causes.h"

static int place_of(const causes *seen, uint64_t signature) {
    for (int i = 0, count = seen->count; i < count; i++) {
        if (seen->listed[i].signature == signature) {
            return i;
        }
    }
    return -1;
}

cause *causes_entry(causes *seen, uint64_t signature) {
    int place = place_of(seen, signature);
    if (place < 0) {
        place = seen->count;
        seen->listed[place].signature = signature;
        seen->count += place < CAUSES_MOST;
    }
    return &seen->listed[place];
}

bool causes_are_full(const causes *seen) {
    return seen->count == CAUSES_MOST;
}

bool causes_are_owed(const causes *seen) {
    bool is_owed = false;
    for (int i = 0, count = seen->count; i < count; i++) {
        is_owed |= seen->listed[i].is_owed && !seen->listed[i].is_reported;
    }
    return is_owed;
}

bool causes_is_reported(const causes *seen, uint64_t signature) {
    const int place = place_of(seen, signature);
    return place >= 0 && seen->listed[place].is_reported;
}

bool causes_is_news(const causes *seen, verdict *result, bool is_unique) {
    if (result->outcome != OUTCOME_FINDING && result->outcome != OUTCOME_SUSPICION) {
        return result->outcome == OUTCOME_NO_DEVICE || result->outcome == OUTCOME_ERROR;
    }
    if (result->is_known) {
        return false;
    }
    const int place = place_of(seen, result->signature);
    if (place < 0) {
        return true;
    }
    const cause *found = &seen->listed[place];
    if (found->is_reported) {
        result->outcome = OUTCOME_FINDING;
        return false;
    }
    return result->outcome == OUTCOME_FINDING ? is_unique || !found->proofs : !found->was_suspected;
}
