/* The baseline `hypothesis`: runs the cases that generate.py prints. The generate phase needs no verdicts, so
 * the pipe runs one way and neither side waits for an answer. Each line starts with the processor seconds
 * that Python had spent when it was made, so that running ahead is not charged. */
#include "executor.h"
#include "permitted.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>

enum { PIPE_BYTES = 4096 };

bool hypothesis_search(hunt *search, GError **error) {
    g_autofree char *seed = g_strdup_printf("%" PRIu64, search->seed);
    json_t *domain = permitted_json(search->tested);
    g_autofree char *domain_text = json_dumps(domain, JSON_COMPACT);
    json_decref(domain);
    /* Debian's interpreter is the one that has Debian's Hypothesis. */
    char *words[] = {"/usr/bin/python3", "-B", "-m", "bench.zoo.generate", seed, domain_text, NULL};
    int output = -1;
    if (!g_spawn_async_with_pipes(NULL, words, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, NULL, NULL,
                                  &output, NULL, error)) {
        return false;
    }
    fcntl(output, F_SETPIPE_SZ, PIPE_BYTES);
    FILE *lines = fdopen(output, "r");
    executor_start_clock(search);
    char line[CASE_MAX_TEXT];
    bool good = true;
    while (good && fgets(line, sizeof line, lines)) {
        char *text = NULL;
        search->generator_seconds = g_ascii_strtod(line, &text);
        test_case made;
        /* A line that is no case is a mistake in a strategy, and must not pass for a weak search. */
        good = case_parse(text, strcspn(text, "\n"), search->tested->op, &made, error);
        if (good) {
            executor_try(search, &made, NULL);
        }
    }
    fclose(lines);
    /* Python never stops by itself, and has said why it did. */
    return false;
}
