/* brink replay: the regression run. Every case is read, and every target built, before the first one runs. */
#include "base/interrupt.h"
#include "base/status.h"
#include "cli/cases.h"
#include "cli/session.h"

static bool run_line(const case_line *line, const GArray *routed, session *checks, GError **error) {
    g_autofree char *label = g_strdup_printf("%s:%d", line->path, line->number);
    if (status_due()) {
        status_show("replaying %s", label);
    }
    for (unsigned i = 0; i < routed->len; i++) {
        const routed_case *next = &g_array_index(routed, routed_case, i);
        if (!session_check(checks, next->tested, &next->ran, label, error)) {
            return false;
        }
    }
    return true;
}

/* With no session, it only loads the targets and checks that the cases are valid. */
static bool visit(const GPtrArray *lines, case_router *router, session *checks, GError **error) {
    for (unsigned i = 0; i < lines->len; i++) {
        if (interrupted()) {
            return fail_untested(error, "interrupted before the end");
        }
        g_autoptr(GArray) routed = router_route(router, lines->pdata[i], error);
        if (!routed || (checks && !run_line(lines->pdata[i], routed, checks, error))) {
            return false;
        }
    }
    return true;
}

static bool is_tested(const session *checks, const GPtrArray *targets, const brink_operator *op) {
    for (unsigned i = 0; i < targets->len; i++) {
        const target *tested = targets->pdata[i];
        if (tested->op == op && summary_is_conclusive(session_summary(checks, tested))) {
            return true;
        }
    }
    return false;
}

/* A built-in target that nobody named may decline every case, so long as another one of its operator does
 * not. */
static bool is_due(const session *checks, const case_router *router, const target *tested) {
    return router_was_asked_for(router, tested) ||
           !is_tested(checks, router_all(router)->targets, tested->op);
}

static exit_status conclude(session *checks, const case_router *router, const reporter *out) {
    const selection *all = router_all(router);
    exit_status status = EXIT_CLEAN;
    for (unsigned i = 0; i < all->targets->len; i++) {
        if (is_due(checks, router, all->targets->pdata[i])) {
            session_try_guard(checks, all->targets->pdata[i]);
        }
    }
    for (unsigned i = 0; i < all->targets->len; i++) {
        const target *tested = all->targets->pdata[i];
        const summary *total = session_summary(checks, tested);
        const bool has_news = total->findings > total->known;
        status_clear();
        report_summary(out, total);
        if (session_lacks_device(checks, tested)) {
            record_untested(out->record, tested->name, "the machine lacks its device");
            status = exit_worst(status, has_news ? EXIT_FINDINGS : EXIT_UNTESTED);
        } else if (has_news || is_due(checks, router, tested)) {
            status = exit_worst(status, exit_for_summary(total, false));
        }
    }
    return exit_worst(status, exit_for_unavailable(all, out));
}

static exit_status replay(const invocation *given, GError **error) {
    g_autoptr(known_file) known = given->known ? known_read(given->known, error) : NULL;
    if (*error) {
        return EXIT_USAGE;
    }
    g_autoptr(GPtrArray) lines = NULL;
    exit_status status = EXIT_CLEAN;
    for (GStrv path = given->arguments; *path; path++) {
        GPtrArray *more = case_path_read(*path, error);
        if (!more) {
            return EXIT_USAGE;
        }
        if (!more->len) {
            g_autofree char *gap = g_strdup_printf(
                "%s holds no case: give case files, or folders with files named *.case", *path);
            status_note("%s", gap);
            record_gap(given->out.record, gap);
            status = EXIT_UNTESTED;
        }
        if (lines) {
            g_ptr_array_extend_and_steal(lines, more);
        } else {
            lines = more;
        }
    }
    g_assert(lines);
    g_autoptr(case_router) router = router_new(given->target, &given->choices, error);
    if (!router || !visit(lines, router, NULL, error)) {
        return status;
    }
    const GPtrArray *targets = router_all(router)->targets;
    g_autoptr(session) checks = session_new(given, targets, false);
    for (unsigned i = 0; known && i < targets->len; i++) {
        if (!session_use_known(checks, known, targets->pdata[i], error)) {
            return status;
        }
    }
    visit(lines, router, checks, error);
    return exit_worst(status, conclude(checks, router, &given->out));
}

const verb replay_verb = {
    .name = "replay",
    .arguments = "PATH...",
    .summary = "Run case files, or folders of them: the regression run",
    .examples = "  brink replay brink-out/findings\n"
                "  brink replay regressions --target my_target.cu --device cuda\n"
                "  brink replay regressions --known brink.known --out replayed\n",
    .takes = TAKES_LIMITS | TAKES_AGAINST | TAKES_TARGET | TAKES_FULL | TAKES_KNOWN | OUT_RECORDS,
    .run = replay,
};
