/* Counts verdicts, and keeps the reasons for which cases came to no conclusion. */
#include "report/forms.h"

#define MEMBER(name) {#name, offsetof(summary, name)}

const summary_member summary_members[] = {MEMBER(cases),
                                          MEMBER(giant_cases),
                                          MEMBER(giant_values_checked),
                                          MEMBER(declined),
                                          MEMBER(skipped),
                                          MEMBER(inconclusive),
                                          MEMBER(findings),
                                          MEMBER(known),
                                          MEMBER(fixed),
                                          MEMBER(known_cases),
                                          MEMBER(known_giant_cases),
                                          MEMBER(failed_cases),
                                          MEMBER(failed_giant_cases),
                                          {0}};

/* Counts that were read from a file may be anything. */
static void add_count(int64_t *total, int64_t more) {
    if (__builtin_add_overflow(*total, more, total)) {
        *total = INT64_MAX;
    }
}

static const char *past_number(const char *text) {
    return text + strspn(text, G_CSET_DIGITS);
}

/* A tally's reason may have been cut short. */
static bool is_like(const tally *kept, const char *reason) {
    const char *known = kept->reason;
    while (*known) {
        if (g_ascii_isdigit(*known) && g_ascii_isdigit(*reason)) {
            known = past_number(known);
            reason = past_number(reason);
        } else if (*known++ != *reason++) {
            return false;
        }
    }
    return !*reason || known == kept->reason + sizeof kept->reason - 1;
}

/* When the table is full, only a suspicion gets in, in place of the rarest other reason: each one is named.
 */
static void count_reason(summary *total, outcome counted, const char *reason, int64_t count) {
    tally *rarest = NULL;
    for (tally *kept = total->tallies; kept < total->tallies + total->tally_count; kept++) {
        if (kept->outcome == counted && is_like(kept, reason)) {
            add_count(&kept->count, count);
            return;
        }
        if (kept->outcome != OUTCOME_SUSPICION && (!rarest || kept->count < rarest->count)) {
            rarest = kept;
        }
    }
    const bool has_room = total->tally_count < SUMMARY_MAX_TALLIES;
    if (!has_room && (counted != OUTCOME_SUSPICION || !rarest)) {
        return;
    }
    tally *added = has_room ? &total->tallies[total->tally_count] : rarest;
    *added = (tally){.outcome = counted, .count = count};
    g_strlcpy(added->reason, reason, sizeof added->reason);
    total->tally_count += has_room;
}

void summary_count(summary *total, const verdict *result) {
    total->cases++;
    if (result->outcome == OUTCOME_FINDING && result->is_known) {
        total->known_cases++;
        total->known_giant_cases += result->giant;
        return;
    }
    switch (result->outcome) {
    case OUTCOME_FINDING:
        total->failed_cases++;
        total->failed_giant_cases += result->giant;
        __attribute__((fallthrough));
    case OUTCOME_PASS:
        total->giant_cases += result->giant;
        total->giant_values_checked += result->giant_values_checked;
        return;
    case OUTCOME_DECLINED:
        total->declined++;
        break;
    case OUTCOME_SKIPPED:
    case OUTCOME_NO_DEVICE:
        total->skipped++;
        break;
    default:
        total->inconclusive++;
    }
    count_reason(total, result->outcome, result->reason, 1);
}

void summary_merge(summary *total, const summary *part) {
    for (const summary_member *member = summary_members; member->name; member++) {
        add_count(G_STRUCT_MEMBER_P(total, member->offset), G_STRUCT_MEMBER(int64_t, part, member->offset));
    }
    for (int i = 0; i < part->tally_count; i++) {
        count_reason(total, part->tallies[i].outcome, part->tallies[i].reason, part->tallies[i].count);
    }
}

void summary_excuse_failures(summary *total) {
    add_count(&total->known_cases, total->failed_cases);
    add_count(&total->known_giant_cases, total->failed_giant_cases);
    total->giant_cases -= MIN(total->failed_giant_cases, total->giant_cases);
    total->failed_cases = total->failed_giant_cases = 0;
}

bool summary_is_conclusive(const summary *total) {
    int64_t undecided = total->declined;
    add_count(&undecided, total->skipped);
    add_count(&undecided, total->inconclusive);
    add_count(&undecided, total->known_cases);
    return total->cases > undecided;
}

const char *summary_shortfall(const summary *total, bool giant_is_due) {
    if (!summary_is_conclusive(total)) {
        return total->known_cases ? "was not tested: every conclusive case hit a known finding"
               : total->cases     ? "was not tested: no case was conclusive"
                                  : "was not tested: no case ran";
    }
    if (!giant_is_due || total->giant_cases) {
        return NULL;
    }
    return total->known_giant_cases
               ? "was not tested on a giant case: each one hit a known finding; fix that, or state its size "
                 "limit as a precondition"
               : "was not tested on a giant case: fuzz for longer, or state its size limit as a precondition";
}
