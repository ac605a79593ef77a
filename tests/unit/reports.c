/* Reports match their golden files, and users' text stays text in them.
 * BRINK_UPDATE_GOLDEN=1 writes the golden files anew. */
#include "base/folder.h"
#include "report/forms.h"
#include "report/pieces.h"
#include "report/text.h"

#include <jansson.h>
#include <setjmp.h>
#include <unistd.h>

#include <cmocka.h>

#define HOSTILE "a\"b' */ $(touch x) `y` <b>&|\033[31m\n\xff\xe2\x80\x8f é\\"

static const device named_sim = {.name = "sim"};
static char *no_words[] = {NULL};
static char *tests_folder;

static test_case parsed(const char *text) {
    test_case given;
    brink_problem problem;
    assert_true(case_parse(text, strlen(text), NULL, &given, NULL));
    assert_true(problem_from_case(&given, &problem, NULL));
    return problem.fields;
}

static finding sample_finding(void) {
    static target_origin origin = {.device = &named_sim, .source = "report/gather.hip", .arch = "gfx90a"};
    static target tested = {.name = "slice/gather", .origin = &origin};
    origin.flags = tested.refusals = no_words;
    tested.op = operator_find("slice", NULL);
    finding found = {.tested = &tested,
                     .failing = parsed("op=slice dtype=f32 shape=2^32+8 starts=2^32+7"),
                     .has_passing = true,
                     .passing = parsed("op=slice dtype=f32 shape=2^32 starts=2^32-1"),
                     .success = {.probe_count = 1, .probes = {{1, 0}}}};
    verdict *failure = &found.failure;
    verdict_find(failure, KIND_WRONG_VALUE, "output[0] is wrong");
    failure->blamed = (source_line){11, "report/gather.cuh", "gather_kernel",
                                    "const GATHER_OFFSET offset = start + index * step;"};
    failure->symptom =
        (source_line){12, "report/gather.cuh", "gather_kernel", "output[index] = input[offset];"};
    g_strlcpy(failure->operands, "4294967303 narrowed to 7", sizeof failure->operands);
    failure->has_thread = failure->has_values = true;
    failure->element = (output_element){1, 0};
    brink_problem problem;
    assert_true(problem_from_case(&found.failing, &problem, NULL));
    failure->expected = tested.op->definition.expect(&problem.view, 1, 0);
    failure->actual = brink_stored_bits(&problem.view, 0, 7);
    failure->signature = 0x0123456789abcdef;
    return found;
}

static void assert_golden(const char *name, const char *text) {
    g_autoptr(GString) general = g_string_new(text);
    g_string_replace(general, tests_folder, "/tests", 0);
    g_autofree char *path = g_build_filename("report", "golden", name, NULL);
    if (g_getenv("BRINK_UPDATE_GOLDEN")) {
        assert_true(g_file_set_contents(path, general->str, -1, NULL));
    }
    g_autofree char *golden = NULL;
    assert_true(g_file_get_contents(path, &golden, NULL, NULL));
    assert_string_equal(general->str, golden);
}

static void count_case(summary *total, outcome concluded, const char *reason) {
    verdict result;
    verdict_reset(&result);
    verdict_conclude(&result, concluded, "%s", reason);
    result.giant = true;
    result.giant_values_checked = 600;
    summary_count(total, &result);
}

static char *printed(const finding *found, bool json, bool colour) {
    char *text = NULL;
    size_t length = 0;
    const reporter out = {open_memstream(&text, &length), json, colour, "my tools/brink", NULL};
    report_finding(&out, found);
    const verdict pass = {.giant = true, .values_checked = 2048};
    report_verdict(&out, found->tested, &found->passing, &pass, NULL);
    summary total = {.target = found->tested->name, .findings = 1, .seconds = 1.25};
    count_case(&total, OUTCOME_PASS, "");
    count_case(&total, OUTCOME_FINDING, "");
    count_case(&total, OUTCOME_SUSPICION, "output[9] may be unwritten");
    count_case(&total, OUTCOME_DECLINED, "a size of 7 is not supported");
    count_case(&total, OUTCOME_DECLINED, "a size of 4096 is not supported");
    count_case(&total, OUTCOME_INCONCLUSIVE, found->failure.reason);
    report_summary(&out, &total);
    fclose(out.stream);
    return text;
}

static const char *const sample_environment[] = {"OS", "Debian 12", "Device", "sim (gfx90a)", NULL};

static void reports_match_their_golden_files(void **state) {
    (void)state;
    finding found = sample_finding();
    found.directory = "out/it's here";
    g_autofree char *terminal = printed(&found, false, false);
    g_autofree char *json = printed(&found, true, false);
    g_auto(reproducer) proof = {0};
    assert_true(reproducer_make(&found, &proof, NULL));
    assert_golden("terminal.txt", terminal);
    assert_golden("lines.jsonl", json);
    g_autoptr(GRegex) support = g_regex_new("(?s)(?<= checks ====\n).*?(?=\n// ====)", 0, 0, NULL);
    g_autofree char *particular = g_regex_replace_literal(support, proof.source, -1, 0, "...\n", 0, NULL);
    assert_golden("repro.hip", particular);
    g_strlcpy(proof.source, "int main() {}", strlen(proof.source));
    g_autofree char *report = markdown_report(&found, &proof, NULL, sample_environment);
    assert_golden("report.md", report);
}

static void assert_only_text(const char *text) {
    assert_true(g_utf8_validate(text, -1, NULL));
    assert_null(strchr(text, '\033'));
    assert_null(strstr(text, "\xe2\x80\x8f"));
}

static void users_text_stays_text(void **state) {
    (void)state;
    finding found = sample_finding();
    target tested = *found.tested;
    tested.name = "slice/" HOSTILE;
    found.tested = &tested;
    found.directory = HOSTILE;
    char *const texts[] = {found.failure.reason, found.failure.operands, found.failure.blamed.file,
                           found.failure.blamed.function, found.failure.blamed.text};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        memcpy(texts[i], HOSTILE, sizeof HOSTILE);
    }
    g_autofree char *terminal = printed(&found, false, false);
    assert_only_text(terminal);
    assert_golden("hostile.txt", terminal);
    g_autofree char *report = markdown_report(&found, NULL, HOSTILE, sample_environment);
    assert_only_text(report);
    assert_golden("hostile.md", report);

    g_autofree char *json = printed(&found, true, false);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(json), "\n", 0);
    assert_int_equal(g_strv_length(lines), 3);
    g_autofree char *name = g_utf8_make_valid(tested.name, -1);
    for (char **line = lines; *line; line++) {
        json_t *object = json_loads(*line, 0, NULL);
        assert_string_equal(json_string_value(json_object_get(object, "target")), name);
        json_decref(object);
    }

    g_auto(reproducer) proof = {0};
    assert_true(reproducer_make(&found, &proof, NULL));
    assert_only_text(proof.source);
    g_autoptr(GPtrArray) pieces = pieces_cut(proof.source);
    assert_true(piece_is_directive(pieces->pdata[0], "define"));
    for (guint i = 0; i < pieces->len; i++) {
        assert_int_equal(piece_find(pieces->pdata[i], "touch"), -1);
    }
}

static void a_shell_reads_quoted_words_back(void **state) {
    (void)state;
    const char *const words[] = {"printf", "[%s]", HOSTILE, "", "it's $HOME *", "~", NULL};
    g_autofree char *command = text_command(words);
    assert_only_text(command);
    char *shell[] = {"bash", "-c", command, NULL};
    g_autofree char *output = NULL;
    assert_true(g_spawn_sync(NULL, shell, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, NULL, NULL, NULL));
    assert_string_equal(output, "[" HOSTILE "][][it's $HOME *][~]");
}

static void colour_is_only_added_when_asked_for(void **state) {
    (void)state;
    const finding found = sample_finding();
    g_autofree char *plain = printed(&found, false, false);
    g_autofree char *coloured = printed(&found, false, true);
    g_autoptr(GRegex) codes = g_regex_new("\033\\[[0-9;]+m", 0, 0, NULL);
    g_autofree char *stripped = g_regex_replace_literal(codes, coloured, -1, 0, "", 0, NULL);
    assert_string_not_equal(coloured, plain);
    assert_string_equal(stripped, plain);
}

static void a_suspicion_is_named_though_the_table_is_full(void **state) {
    (void)state;
    summary part = {0};
    for (int letter = 'a'; letter <= 'z'; letter++) {
        count_case(&part, OUTCOME_DECLINED, (char[]){(char)letter, '\0'});
    }
    count_case(&part, OUTCOME_SUSPICION, "doubt");
    summary total = {0};
    summary_merge(&total, &part);
    summary_merge(&total, &part);
    assert_int_equal(total.declined, 52);
    assert_int_equal(total.inconclusive, 2);
    assert_string_equal(total.tallies[0].reason, "doubt");
    assert_int_equal(total.tallies[0].count, 2);
}

static void assert_holds(const char *folder, const char *names) {
    g_autoptr(GDir) all = g_dir_open(folder, 0, NULL);
    guint count = 0;
    while (g_dir_read_name(all)) {
        count++;
    }
    g_auto(GStrv) shown = folder_names(folder, NULL);
    g_autofree char *joined = g_strjoinv(" ", shown);
    assert_string_equal(joined, names);
    assert_int_equal(count, g_strv_length(shown));
}

static void a_folder_replaces_the_earlier_one_whole(void **state) {
    (void)state;
    g_autofree char *parent = g_dir_make_tmp(NULL, NULL);
    finding found = sample_finding();
    assert_true(finding_write(&found, parent, NULL));
    assert_holds(found.directory, "failing.case finding.json for-nvcc passing.txt report.md repro.hip");

    target_origin origin = *found.tested->origin;
    target tested = *found.tested;
    origin.source = "report/gone.hip";
    tested.origin = &origin;
    found.tested = &tested;
    found.has_passing = false;
    assert_true(finding_write(&found, parent, NULL));
    assert_holds(parent, "slice-gather-0123456789ab");
    assert_holds(found.directory, "failing.case finding.json report.md");
    finding_clear(&found);
    folder_remove(parent);

    g_autoptr(GError) error = NULL;
    assert_false(finding_write(&found, "/dev/null/findings", &error));
    assert_non_null(strstr(error->message, "--out"));
    assert_null(found.directory);
}

static void assert_names(const char *source, const char *names) {
    g_autoptr(GPtrArray) pieces = pieces_cut(source);
    g_autoptr(GString) found = g_string_new(NULL);
    for (guint i = 0; i < pieces->len; i++) {
        const piece *cut = pieces->pdata[i];
        for (guint j = 0; j < cut->names->len; j++) {
            g_string_append_printf(found, "%s%s", j ? "," : "", (char *)cut->names->pdata[j]);
        }
        g_string_append_c(found, ';');
    }
    assert_string_equal(found->str, names);
}

static void pieces_are_named_only_where_that_is_safe(void **state) {
    (void)state;
    assert_names(
        "template <class T, int N = 4> __global__ __launch_bounds__(64) void k(T *x) { f(\"}\", '}'); }",
        "k;");
    assert_names("enum { A, B = 1'000 + A, C };typedef struct { int x; } pair;int (*hook)(int);",
                 "A,B,C;pair;int,hook;");
    assert_names("namespace n {\nint a[] = {1}; // }\n}\n#define M(x) \\\r\n {\nauto s = R\"(})\";",
                 ";a;;M;s;");
    assert_names("template <> struct t<int> : base {};bool operator==(a x, a y) { return 1; }void c::f() {}",
                 ";;;");
}

static void pieces_give_back_any_text(void **state) {
    (void)state;
    static const char *const bits[] = {"{",  "}", "(",    ")",         ";",         "\n", "#",
                                       "\"", "'", "\\",   "R",         "/*",        "*/", "//",
                                       "a",  " ", "enum", "template<", "namespace", "="};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 20000; round++) {
        g_autoptr(GString) source = g_string_new(NULL);
        for (int i = 0; i < round % 24; i++) {
            g_string_append(source, bits[g_rand_int_range(random, 0, G_N_ELEMENTS(bits))]);
        }
        g_autoptr(GPtrArray) pieces = pieces_cut(source->str);
        g_autoptr(GString) joined = g_string_new(NULL);
        for (guint i = 0; i < pieces->len; i++) {
            const piece *cut = pieces->pdata[i];
            g_string_append_printf(joined, "%s%s", cut->lead, cut->text);
        }
        assert_string_equal(joined->str, source->str);
    }
}

int main(void) {
    g_autofree char *units = g_path_get_dirname(__FILE__);
    g_autofree char *above = g_path_get_dirname(units);
    tests_folder = realpath(above, NULL);
    if (!tests_folder || chdir(tests_folder) != 0) {
        return 1;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(reports_match_their_golden_files),
                                       cmocka_unit_test(users_text_stays_text),
                                       cmocka_unit_test(a_shell_reads_quoted_words_back),
                                       cmocka_unit_test(colour_is_only_added_when_asked_for),
                                       cmocka_unit_test(a_suspicion_is_named_though_the_table_is_full),
                                       cmocka_unit_test(a_folder_replaces_the_earlier_one_whole),
                                       cmocka_unit_test(pieces_are_named_only_where_that_is_safe),
                                       cmocka_unit_test(pieces_give_back_any_text)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
