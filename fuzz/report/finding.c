/* Writes a finding's folder under a hidden name, and then renames it, so that it is never seen half written.
 */
#include "base/folder.h"
#include "check/case_file.h"
#include "report/describe.h"
#include "report/forms.h"
#include "report/results.h"
#include "report/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>

static bool write_file(const char *folder, const char *name, const char *text, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    g_mkdir_with_parents(parent, 0777);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_DURABLE, 0666, error);
}

static bool write_cases(const finding *found, const char *folder, GError **error) {
    const verdict *failure = &found->failure;
    g_autofree char *site = describe_line(verdict_site(failure));
    g_autofree char *comment =
        g_strdup_printf("%s%s%s: %s", kind_name(failure->kind), site ? " at " : "", site ? site : "",
                        *failure->operands ? failure->operands : failure->reason);
    g_autofree char *plain = text_plain(comment);
    g_autofree char *failing = case_file_text(found->tested, &found->failing, plain);
    if (!write_file(folder, FINDING_FAILING_FILE, failing, error)) {
        return false;
    }
    if (!found->has_passing) {
        return true;
    }
    g_autofree char *passing =
        case_file_text(found->tested, &found->passing, "The nearest case that passes.");
    return write_file(folder, FINDING_PASSING_FILE, passing, error);
}

static const target *variant_of(const target *tested, const test_case *chosen) {
    g_autofree brink_problem *problem = g_new(brink_problem, 1);
    return tested->variants && problem_from_case(chosen, problem, NULL) ? target_variant(tested, problem)
                                                                        : tested;
}

finding finding_in_one_build(const finding *found) {
    finding seen = *found;
    seen.tested = variant_of(found->tested, &found->failing);
    seen.has_passing = found->has_passing && variant_of(found->tested, &found->passing) == seen.tested;
    return seen;
}

/* A finding for which no reproducer can be made is still written, with the reason. */
static bool write_proof(const finding *found, const char *folder, GError **error) {
    g_auto(reproducer) proof = {0};
    g_autoptr(GError) lack = NULL;
    const finding built = finding_in_one_build(found);
    if (reproducer_make(&built, &proof, &lack) && !write_file(folder, proof.file, proof.source, error)) {
        return false;
    }
    for (char **stand_in = proof.stand_ins; !lack && *stand_in; stand_in++) {
        if (!write_file(folder, *stand_in, "// The reproducer defines what it needs of this header.\n",
                        error)) {
            return false;
        }
    }
    g_auto(GStrv) environment = environment_of(found);
    g_autofree char *report = markdown_report(found, lack ? NULL : &proof, lack ? lack->message : NULL,
                                              (const char *const *)environment);
    return write_file(folder, FINDING_REPORT_FILE, report, error);
}

/* An earlier folder trades places with the new one, and is then removed as the draft. */
static bool publish(const char *draft, const char *directory, GError **error) {
    if (rename(draft, directory) == 0 ||
        renameat2(AT_FDCWD, draft, AT_FDCWD, directory, RENAME_EXCHANGE) == 0) {
        return true;
    }
    /* Some network file systems cannot exchange. The earlier folder proves the same bug, and a kill between
     * two renames would lose both. */
    const int cause = errno;
    g_autofree char *earlier = g_build_filename(directory, FINDING_FAILING_FILE, NULL);
    return g_file_test(earlier, G_FILE_TEST_IS_REGULAR) || fail(error, "%s", g_strerror(cause));
}

char *finding_name(const finding *found) {
    g_autofree char *name = text_file_name(found->tested->name, 120);
    return g_strdup_printf("%s-%012" PRIx64, name, found->failure.signature >> 16);
}

static bool write_entry(const finding *found, const char *folder, GError **error) {
    json_auto_t *entry = finding_entry(found, NULL);
    json_object_del(entry, "directory");
    json_object_set_new(entry, "version", json_integer(RECORD_VERSION));
    g_autofree char *text = json_dump_text(entry, false);
    return write_file(folder, FINDING_RECORD_FILE, text, error);
}

static bool write_files(const void *found, const char *draft, GError **error) {
    return write_cases(found, draft, error) && write_entry(found, draft, error) &&
           write_proof(found, draft, error);
}

/* Returns the folder's path, a new string. */
static char *write_folder(const char *parent, const char *name,
                          bool (*fill)(const void *source, const char *draft, GError **error),
                          const void *source, GError **error) {
    g_autofree char *directory = g_build_filename(parent, name, NULL);
    g_autofree char *draft = g_build_filename(parent, ".draft-XXXXXX", NULL);
    g_autoptr(GError) cause = NULL;
    if (g_mkdir_with_parents(parent, 0777) != 0 || !g_mkdtemp_full(draft, 0777)) {
        fail(&cause, "%s", g_strerror(errno));
    } else {
        if (fill(source, draft, &cause)) {
            publish(draft, directory, &cause);
        }
        folder_remove(draft);
    }
    if (cause) {
        fail(error,
             "cannot write a finding in '%s' (%s); make room there, or choose another folder with --out",
             parent, cause->message);
        return NULL;
    }
    return g_steal_pointer(&directory);
}

bool finding_write(finding *found, const char *parent, GError **error) {
    g_autofree char *name = finding_name(found);
    char *directory = write_folder(parent, name, write_files, found, error);
    if (directory) {
        g_free(found->directory);
        found->directory = directory;
    }
    return directory;
}

/* brink writes only plain files and folders. A link could bring any file of this machine into a folder that
 * is about to be published. */
static bool copy_files(const void *source, const char *draft, GError **error) {
    g_auto(GStrv) names = folder_names(source, error);
    bool good = names;
    for (GStrv name = names; good && *name; name++) {
        g_autofree char *from = g_build_filename(source, *name, NULL);
        g_autofree char *to = g_build_filename(draft, *name, NULL);
        if (g_file_test(from, G_FILE_TEST_IS_SYMLINK)) {
            continue;
        }
        if (g_file_test(from, G_FILE_TEST_IS_DIR)) {
            g_mkdir_with_parents(to, 0777);
            good = copy_files(from, to, error);
            continue;
        }
        size_t length = 0;
        g_autofree char *bytes = results_read_text(from, &length, error);
        good = bytes &&
               g_file_set_contents_full(to, bytes, (gssize)length, G_FILE_SET_CONTENTS_DURABLE, 0666, error);
    }
    return good;
}

bool finding_copy(const char *directory, const char *parent, const char *name, GError **error) {
    g_autofree char *copy = write_folder(parent, name, copy_files, directory, error);
    return copy;
}
