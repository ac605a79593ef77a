/* A finding may come out of its proof with another signature than it went in with. Both count as reported. */
#include "campaign/findings.h"

#include "base/interrupt.h"
#include "base/status.h"
#include "campaign/store.h"

void findings_clear(findings *all) {
    prover_end(&all->confirming);
    g_queue_clear_full(&all->parked, g_free);
}

static bool start_proof(const findings *all, const finding *seen, prover *proof, GError **error) {
    const job_setting *setting = all->setting;
    return prover_start(proof, seen, setting->searcher, &setting->options->running, setting->bell, error);
}

bool findings_follow_up(findings *all, const job_record *record, prover *proof, GError **error) {
    cause *behind = causes_entry(&all->setting->orders->seen, record->result.signature);
    const sighting first = behind->was_suspected ? behind->suspected_at : record->seen_at;
    const finding seen = {.tested = all->setting->tested,
                          .failing = record->current,
                          .failure = record->result,
                          .first_cases = first.cases,
                          .first_seconds = first.seconds};
    behind->is_owed |= !record->has_searched;
    if (record->result.outcome == OUTCOME_SUSPICION) {
        behind->suspected_at = first;
        behind->was_suspected = true;
        g_queue_push_tail(&all->parked, g_memdup2(&seen, sizeof seen));
        return true;
    }
    behind->proofs++;
    return start_proof(all, &seen, proof, error);
}

static bool announce(findings *all, finding *found, GError **error) {
    const campaign_options *options = all->setting->options;
    all->count++;
    /* A finding that cannot be saved is still printed. */
    const bool written = store_finding(options->folder, found, error);
    replays_note_finding(all->setting->first, found->directory);
    status_clear();
    report_finding(options->out, found);
    finding_clear(found);
    return written;
}

static bool conclude(findings *all, uint64_t first_signature, finding *found, GError **error) {
    job_orders *orders = all->setting->orders;
    causes_entry(&orders->seen, first_signature)->is_owed &= interrupted();
    boundary_count_case(all->setting->meter, &found->failing, found->failure.outcome);
    if (found->failure.outcome != OUTCOME_FINDING) {
        return worker_could_run(found->tested, &found->failure, error);
    }
    orders->hang_is_known |= child_timed_out(&found->failure);
    /* Its first signature may also be that of another bug, so that does not count as reported. */
    if (found->failure.is_known) {
        return true;
    }
    const bool is_new = !causes_is_reported(&orders->seen, found->failure.signature);
    causes_entry(&orders->seen, found->failure.signature)->is_reported = true;
    causes_entry(&orders->seen, first_signature)->is_reported = true;
    return !is_new || announce(all, found, error);
}

bool findings_collect(findings *all, prover *proof, verdict *result, GError **error) {
    finding found;
    if (!prover_take(proof, &found)) {
        return true;
    }
    *result = found.failure;
    const bool good = conclude(all, proof->signature, &found, error);
    causes_entry(&all->setting->orders->seen, proof->signature)->proofs--;
    return good;
}

bool findings_confirm(findings *all, double seconds, GError **error) {
    const finding *oldest = g_queue_peek_head(&all->parked);
    if (!oldest || options_elapsed(all->setting->options) - oldest->first_seconds < seconds) {
        return true;
    }
    g_autofree finding *taken = g_queue_pop_head(&all->parked);
    return start_proof(all, taken, &all->confirming, error);
}

bool findings_watch(findings *all, GError **error) {
    const causes *seen = &all->setting->orders->seen;
    prover *proof = &all->confirming;
    if (prover_is_busy(proof) && causes_is_reported(seen, proof->signature)) {
        prover_end(proof);
    }
    finding found;
    const bool good = !prover_is_busy(proof) || !prover_take(proof, &found) ||
                      conclude(all, proof->signature, &found, error);
    for (const finding *oldest;
         (oldest = g_queue_peek_head(&all->parked)) && causes_is_reported(seen, oldest->failure.signature);) {
        g_free(g_queue_pop_head(&all->parked));
    }
    return good;
}
