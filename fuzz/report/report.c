/* Sends each report to the form that the user asked for. */
#include "report/forms.h"
#include "report/json.h"

#include <unistd.h>

reporter reporter_for_stdout(bool json, const char *program) {
    const char *no_colour = g_getenv("NO_COLOR");
    const bool colour =
        isatty(STDOUT_FILENO) && !(no_colour && *no_colour) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    return (reporter){.stream = stdout, .json = json, .colour = colour, .program = program};
}

void finding_clear(finding *found) {
    g_free(g_steal_pointer(&found->directory));
}

void report_verdict(const reporter *out, const target *tested, const test_case *ran, const verdict *result,
                    const char *label) {
    if (result->outcome == OUTCOME_FINDING) {
        const finding found = {.tested = tested, .failing = *ran, .failure = *result};
        report_replayed(out, &found, label);
    } else {
        (out->json ? json_verdict : terminal_verdict)(out, tested, ran, result, label);
    }
    fflush(out->stream);
}

/* It is recorded first, so that whatever has been printed survives the process. */
void report_replayed(const reporter *out, const finding *found, const char *label) {
    if (out->record) {
        record_finding(out->record, finding_entry(found, label));
    }
    if (out->json) {
        json_print(out->stream, json_finding(found, label));
    } else {
        terminal_finding(out, found, label);
    }
    fflush(out->stream);
}

void report_finding(const reporter *out, const finding *found) {
    report_replayed(out, found, NULL);
}

void report_fixed(const reporter *out, const char *target_name, const char *directory) {
    g_autofree char *name = g_path_get_basename(directory);
    record_fixed(out->record, target_name, name, NULL);
    if (out->json) {
        json_print(out->stream, json_pack("{s:s, s:o, s:o}", "type", "fixed", "target",
                                          json_text(target_name), "directory", json_text(directory)));
    } else {
        terminal_fixed(out, target_name, directory);
    }
    fflush(out->stream);
}

void report_check(const reporter *out, const finding *found, bool failing, int status, const char *said) {
    if (out->json) {
        json_check(out, found, failing, status, said);
    } else {
        terminal_check(out, failing, status, said);
    }
    fflush(out->stream);
}

void report_summary(const reporter *out, const summary *total) {
    record_summary(out->record, json_summary(total));
    if (out->json) {
        json_print(out->stream, json_summary(total));
    } else {
        terminal_summary(out, total);
    }
    fflush(out->stream);
}
