/* Reports as JSON Lines: one valid object a line, whatever bytes the users' text holds. */
#include "report/json.h"

#include "report/describe.h"
#include "report/forms.h"

#include <inttypes.h>

json_t *json_text(const char *text) {
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

const char *json_text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

int64_t json_count_at(const json_t *object, const char *key) {
    return MAX(json_integer_value(json_object_get(object, key)), 0);
}

bool json_is_at(const json_t *object, const char *key, const char *text) {
    return g_str_equal(json_text_at(object, key), text);
}

void json_set_text(json_t *object, const char *key, const char *text) {
    json_object_set_new(object, key, json_text(text && *text ? text : NULL));
}

void json_take_text(json_t *object, const char *key, char *text) {
    json_set_text(object, key, text);
    g_free(text);
}

void json_set_known(json_t *line, const char *entry, const char *reason) {
    json_set_text(line, "status", entry ? "known" : "new");
    json_object_set_new(line, "known",
                        entry
                            ? json_pack("{s:o, s:o}", "entry", json_text(entry), "reason", json_text(reason))
                            : json_null());
}

static int append_text(const char *buffer, size_t size, void *text) {
    g_string_append_len(text, buffer, (gssize)size);
    return 0;
}

char *json_dump_text(const json_t *value, bool one_line) {
    GString *text = g_string_new(NULL);
    json_dump_callback(value, append_text, text,
                       (one_line ? JSON_COMPACT : JSON_INDENT(1)) | JSON_ENSURE_ASCII |
                           JSON_REAL_PRECISION(9));
    /* CI runners obey these anywhere in a line of their log. */
    g_string_replace(text, "##[", "#\\u0023[", 0);
    g_string_replace(text, "##vso[", "#\\u0023vso[", 0);
    return g_string_free(g_string_append_c(text, '\n'), false);
}

void json_print(FILE *stream, json_t *line) {
    g_autofree char *text = json_dump_text(line, true);
    json_decref(line);
    fputs(text, stream);
    fflush(stream);
}

static void set_count(json_t *object, const char *key, int64_t count) {
    json_object_set_new(object, key, json_integer(count));
}

static json_t *start_line(const char *type, const char *target_name) {
    return json_pack("{s:s, s:o}", "type", type, "target", json_text(target_name));
}

void json_verdict(const reporter *out, const target *tested, const test_case *ran, const verdict *result,
                  const char *label) {
    json_t *line = start_line("verdict", tested->name);
    json_set_text(line, "outcome", outcome_name(result->outcome));
    json_take_text(line, "case", describe_case(ran));
    json_set_text(line, "reason", result->reason);
    json_object_set_new(line, "giant", json_boolean(result->giant));
    json_object_set_new(line, "whole", json_boolean(result->whole));
    set_count(line, "values_checked", result->values_checked);
    brink_problem problem;
    describe_problem(ran, &problem);
    set_count(line, "bytes", problem_bytes(&problem));
    json_set_text(line, "from", label);
    json_print(out->stream, line);
}

json_t *json_finding(const finding *found, const char *label) {
    const verdict *failure = &found->failure;
    brink_problem problem;
    describe_problem(&found->failing, &problem);
    json_t *line = start_line("finding", found->tested->name);
    json_set_text(line, "kind", kind_name(failure->kind));
    json_take_text(line, "site", describe_line(verdict_site(failure)));
    json_take_text(line, "case", describe_case(&found->failing));
    json_take_text(line, "passing", found->has_passing ? describe_case(&found->passing) : NULL);
    json_set_text(line, "directory", found->directory);
    json_set_text(line, "reason", failure->reason);
    json_set_text(line, "function", verdict_site(failure)->function);
    json_set_text(line, "source", verdict_site(failure)->text);
    json_set_text(line, "operands", failure->operands);
    json_take_text(line, "symptom", describe_line(&failure->symptom));
    json_take_text(line, "place", describe_place(found));
    json_take_text(line, "expected", describe_expected(found));
    json_take_text(line, "actual", describe_actual(found));
    set_count(line, "bytes", problem_bytes(&problem));
    json_set_text(line, "against", found->tested->against_name);
    json_set_text(line, "device", found->tested->origin->device->name);
    json_set_text(line, "arch", found->tested->origin->arch);
    json_take_text(line, "signature", g_strdup_printf("%016" PRIx64, failure->signature));
    json_set_text(line, "from", label);
    json_set_known(line, found->known_entry, found->known_reason);
    json_object_set_new(line, "first_seen",
                        found->first_cases ? json_pack("{s:I, s:f}", "cases", (json_int_t)found->first_cases,
                                                       "seconds", found->first_seconds)
                                           : json_null());
    return line;
}

void json_check(const reporter *out, const finding *found, bool failing, int status, const char *said) {
    json_t *line = start_line("reproducer", found->tested->name);
    json_set_text(line, "call", failing ? "failing" : "passing");
    set_count(line, "status", status);
    json_set_text(line, "output", said);
    json_print(out->stream, line);
}

json_t *json_summary(const summary *total) {
    json_t *line = start_line("summary", total->target);
    for (const summary_member *member = summary_members; member->name; member++) {
        set_count(line, member->name, G_STRUCT_MEMBER(int64_t, total, member->offset));
    }
    json_object_set_new(line, "seconds", json_real(total->seconds));
    json_t *reasons = json_array();
    for (const tally *kept = total->tallies; kept < total->tallies + total->tally_count; kept++) {
        json_array_append_new(reasons,
                              json_pack("{s:s, s:b, s:I, s:o}", "outcome", outcome_name(kept->outcome),
                                        "suspicion", kept->outcome == OUTCOME_SUSPICION, "count",
                                        (json_int_t)kept->count, "reason", json_text(kept->reason)));
    }
    json_object_set_new(line, "reasons", reasons);
    return line;
}

summary json_to_summary(const json_t *line) {
    summary total = {.target = json_text_at(line, "target"),
                     .seconds = json_number_value(json_object_get(line, "seconds"))};
    for (const summary_member *member = summary_members; member->name; member++) {
        G_STRUCT_MEMBER(int64_t, &total, member->offset) = json_count_at(line, member->name);
    }
    JSON_EACH(reason, line, "reasons") {
        if (total.tally_count == SUMMARY_MAX_TALLIES) {
            break;
        }
        tally *kept = &total.tallies[total.tally_count++];
        kept->outcome = OUTCOME_SUSPICION;
        for (outcome named = OUTCOME_INCONCLUSIVE; named <= OUTCOME_ERROR; named++) {
            if (json_is_at(reason, "outcome", outcome_name(named)) &&
                !json_is_true(json_object_get(reason, "suspicion"))) {
                kept->outcome = named;
            }
        }
        kept->count = json_count_at(reason, "count");
        g_strlcpy(kept->reason, json_text_at(reason, "reason"), sizeof kept->reason);
    }
    return total;
}
