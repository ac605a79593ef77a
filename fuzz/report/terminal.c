/* Reports for people to read. No byte of the users' text can steer their terminal. */
#include "report/describe.h"
#include "report/forms.h"
#include "report/outline.h"
#include "report/text.h"

typedef enum { PLAIN = 0, BOLD = 1, FAINT = 2, RED = 31, GREEN = 32, YELLOW = 33 } style;

G_GNUC_PRINTF(3, 4) static void show(const reporter *out, style shown, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *plain = text_plain(text);
    if (out->colour && shown != PLAIN) {
        fprintf(out->stream, "\033[%s%dm%s\033[0m", shown >= RED ? "1;" : "", shown, plain);
    } else {
        fputs(plain, out->stream);
    }
}

static void end_line(const reporter *out) {
    fputc('\n', out->stream);
}

/* Takes `text`, and shows nothing if it is NULL. */
static void show_row(const reporter *out, const char *name, char *text) {
    if (text) {
        show(out, FAINT, "  %-9s ", name);
        show(out, PLAIN, "%s", text);
        end_line(out);
    }
    g_free(text);
}

static void show_source(const reporter *out, const char *lead, const source_line *line, const char *note) {
    g_autofree char *place = describe_line(line);
    if (place) {
        show(out, PLAIN, "  %s", lead);
        g_autofree char *shown = text_line_start(place);
        show(out, *lead ? PLAIN : BOLD, "%s", shown);
        show(out, PLAIN, "%s%s", *line->function ? ", in " : "", line->function);
        end_line(out);
    }
    if (*line->text) {
        g_autofree char *text = g_strdelimit(g_strdup(line->text), "\t", ' ');
        show(out, FAINT, "  %6d | ", line->line);
        show(out, PLAIN, "%s", text);
        end_line(out);
    }
    if (*note) {
        show(out, FAINT, "  %6s | ", "");
        show(out, RED, "%s", note);
        end_line(out);
    }
}

static void show_case(const reporter *out, const char *name, const test_case *shown) {
    g_autofree char *text = describe_case(shown);
    g_autofree char *memory = describe_memory(shown);
    show_row(out, name, g_strdup_printf("%s  # %s", text, memory));
}

static void show_folder(const reporter *out, const finding *found) {
    g_autofree char *folder = text_path(found->directory);
    g_autofree char *failing =
        g_build_filename(*folder == '-' ? "." : "", folder, FINDING_FAILING_FILE, NULL);
    show_row(out, "replay", text_command((const char *[]){out->program, "replay", failing, NULL}));
    const char *file = reproducer_file(found->tested);
    g_autofree char *program = g_build_filename(folder, file, NULL);
    if (g_file_test(program, G_FILE_TEST_IS_REGULAR)) {
        show_row(out, "reproduce", g_strdup(program));
    }
    show_row(out, "report", g_build_filename(folder, FINDING_REPORT_FILE, NULL));
}

void terminal_finding(const reporter *out, const finding *found, const char *label) {
    const verdict *failure = &found->failure;
    g_autofree char *where_run = describe_device(found->tested->origin);
    end_line(out);
    if (found->known_entry) {
        g_autofree char *site = describe_line(verdict_site(failure));
        show(out, YELLOW, "known %s", kind_name(failure->kind));
        show(out, PLAIN, " in %s%s%s: %s (%s)", found->tested->name, site ? " at " : "", site ? site : "",
             found->known_reason, found->known_entry);
        end_line(out);
        return;
    }
    show(out, RED, "%s", kind_name(failure->kind));
    show(out, BOLD, " in %s", found->tested->name);
    if (found->tested->against) {
        show(out, PLAIN, ", against %s,", found->tested->against_name);
    }
    show(out, PLAIN, " on %s", where_run);
    end_line(out);
    show_source(out, "", verdict_site(failure), failure->operands);
    if (describe_shows_elsewhere(failure)) {
        show_source(out, "shows at ", &failure->symptom, "");
    }
    end_line(out);
    show_row(out, "what", g_strdup(failure->reason));
    show_row(out, "where", describe_place(found));
    show_row(out, "expected", describe_expected(found));
    show_row(out, "actual", describe_actual(found));
    show_case(out, "fails", &found->failing);
    if (found->has_passing) {
        show_case(out, "passes", &found->passing);
    } else if (found->directory) {
        show_row(out, "passes", g_strdup("no nearby case was found that does"));
    }
    show_row(out, "from", g_strdup(label));
    if (found->directory) {
        show_folder(out, found);
    }
    end_line(out);
}

void terminal_recorded(const reporter *out, const json_t *found) {
    const bool known = json_is_at(found, "status", "known");
    show(out, known ? YELLOW : RED, "%s%s", known ? "known " : "", json_text_at(found, "kind"));
    show(out, BOLD, " in %s", json_text_at(found, "target"));
    g_autofree char *details = outline_plain(found);
    g_autoptr(GString) indented = g_string_new("\n");
    g_string_append(indented, g_strchomp(details));
    g_string_replace(indented, "\n", "\n  ", 0);
    fprintf(out->stream, "%s\n\n", indented->str);
}

void terminal_fixed(const reporter *out, const char *target_name, const char *directory) {
    g_autofree char *folder = text_path(directory);
    show(out, GREEN, "fixed");
    show(out, PLAIN, " in %s: the case in %s no longer fails", target_name, folder);
    end_line(out);
}

/* "1 case", "1,024 cases" */
static void show_count(const reporter *out, style shown, int64_t count, const char *noun) {
    g_autofree char *number = text_count(count);
    show(out, shown, "%s %s%s", number, noun, count == 1 ? "" : "s");
}

void terminal_verdict(const reporter *out, const target *tested, const test_case *ran, const verdict *result,
                      const char *label) {
    const bool passed = result->outcome == OUTCOME_PASS;
    g_autofree char *text = describe_case(ran);
    show(out, passed ? GREEN : YELLOW, "%s", outcome_name(result->outcome));
    show(out, PLAIN, " %s, %s: ", tested->name, label ? label : text);
    if (passed) {
        show_count(out, PLAIN, result->values_checked, "value");
        show(out, PLAIN, " checked%s%s", result->giant ? ", giant" : "", result->whole ? "" : ", sampled");
    } else {
        show(out, PLAIN, "%s%s", result->outcome == OUTCOME_SUSPICION ? "unconfirmed: " : "", result->reason);
    }
    end_line(out);
}

void terminal_check(const reporter *out, bool failing, int status, const char *said) {
    show(out, PLAIN, "The reproducer's %s call ", failing ? "failing" : "passing");
    show(out, status == failing ? GREEN : RED, "exits %d, as it %s", status,
         status == failing ? "should" : "should not");
    show(out, FAINT, "  (%s)", said);
    end_line(out);
}

static int by_falling_count(const void *left, const void *right) {
    const int64_t a = ((const tally *)left)->count;
    const int64_t b = ((const tally *)right)->count;
    return (a < b) - (a > b);
}

/* Every unconfirmed suspicion is named, and the commonest of the other reasons. */
static void show_reasons(const reporter *out, summary total, const char *name, int64_t count) {
    enum { MOST_REASONS = 3 };
    if (count == 0) {
        return;
    }
    show(out, FAINT, "  %-12s ", name);
    show_count(out, PLAIN, count, "case");
    show(out, PLAIN, " (%.1f%%)", 100.0 * (double)count / (double)total.cases);
    end_line(out);
    qsort(total.tallies, total.tally_count, sizeof *total.tallies, by_falling_count);
    int shown = 0;
    for (const tally *kept = total.tallies; kept < total.tallies + total.tally_count; kept++) {
        const bool suspected = kept->outcome == OUTCOME_SUSPICION;
        if (g_str_equal(outcome_name(kept->outcome), name) && (suspected || shown++ < MOST_REASONS)) {
            g_autofree char *number = text_count(kept->count);
            show(out, suspected ? YELLOW : PLAIN, "%15s%s x %s%s", "", number,
                 suspected ? "unconfirmed: " : "", kept->reason);
            end_line(out);
        }
    }
}

void terminal_summary(const reporter *out, const summary *total) {
    const bool concluded = summary_is_conclusive(total);
    g_autofree char *name = text_line_start(total->target);
    show(out, BOLD, "%s: ", name);
    if (total->findings > total->known) {
        show_count(out, RED, total->findings - total->known, total->known ? "new finding" : "finding");
    } else if (total->known) {
        show(out, concluded ? GREEN : YELLOW, "no new finding");
    } else {
        show(out, concluded ? GREEN : YELLOW, "%s", concluded ? "no finding" : "nothing was tested");
    }
    show(out, PLAIN, " in ");
    show_count(out, PLAIN, total->cases, "case");
    show(out, PLAIN, ", %.1f s", total->seconds);
    end_line(out);
    show(out, FAINT, "  %-12s ", "giant");
    show_count(out, PLAIN, total->giant_cases, "case");
    if (total->giant_values_checked) {
        show(out, PLAIN, ", with ");
        show_count(out, PLAIN, total->giant_values_checked, "value");
        show(out, PLAIN, " checked");
    }
    end_line(out);
    if (total->known || total->known_cases) {
        show(out, FAINT, "  %-12s ", "known");
        show_count(out, PLAIN, total->known, "finding");
        if (total->known_cases) {
            show(out, PLAIN, ", hit by ");
            show_count(out, PLAIN, total->known_cases, "case");
        }
        end_line(out);
    }
    if (total->fixed) {
        show(out, FAINT, "  %-12s ", "fixed");
        show_count(out, GREEN, total->fixed, "known finding");
        end_line(out);
    }
    show_reasons(out, *total, "declined", total->declined);
    show_reasons(out, *total, "skipped", total->skipped);
    show_reasons(out, *total, "inconclusive", total->inconclusive);
}
