/* Decides exit statuses, so that 0 always means that what was asked for was tested. */
#include "cli/verb.h"

#include "base/status.h"

static record *current_record;

void exit_keep_record(record *kept) {
    current_record = kept;
}

exit_status exit_for_error(const GError *error) {
    return g_error_matches(error, error_domain(), ERROR_NO_DEVICE) ? EXIT_UNTESTED : EXIT_USAGE;
}

exit_status exit_for_summary(const summary *total, bool giant_is_due) {
    record_note(current_record, total->target, "due", json_string(giant_is_due ? "giant" : "conclusive"));
    if (total->findings > total->known) {
        return EXIT_FINDINGS;
    }
    const char *shortfall = summary_shortfall(total, giant_is_due);
    if (shortfall) {
        status_note("%s %s", total->target, shortfall);
    }
    return shortfall ? EXIT_UNTESTED : EXIT_CLEAN;
}

exit_status exit_for_unavailable(const selection *chosen, const reporter *out) {
    for (unsigned i = 0; i < chosen->unavailable->len; i++) {
        const char *name = chosen->unavailable->pdata[i];
        record_untested(out->record, name, "the machine lacks its library, its compiler or its device");
        if (out->json) {
            report_summary(out, &(summary){.target = name});
        }
    }
    return chosen->unavailable->len ? EXIT_UNTESTED : EXIT_CLEAN;
}
