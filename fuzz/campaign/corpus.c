/* A case is kept if it shows a feature that no case of this run has shown, so a run keeps a bounded
 * number, and the folder is cut back to a bounded number. */
#include "campaign/corpus.h"

#include "base/folder.h"
#include "base/shared.h"
#include "campaign/store.h"
#include "case/file.h"
#include "engine/novelty.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <unistd.h>

/* Thinning waits until there are many, so that a night on which the target is broken does not empty the
 * corpus. */
enum { ROOMY_FILES = 2000, MOST_FILES = 10000, SHA1_DIGITS = 40 };

typedef struct {
    _Atomic pid_t author; /* 0 until the entry is whole */
    bool is_saved;
    test_case kept;
} entry;

/* Only the pages that are used take memory. */
typedef struct {
    uint8_t seen[FEEDBACK_BYTES];
    _Atomic int count, gains, next_stored;
    bool is_idle[MOST_FILES]; /* for each stored file: it is no case, or added nothing */
    entry entries[MOST_FILES];
} pool;

struct corpus {
    const brink_operator *op;
    const char *folder;
    char *path;
    GPtrArray *stored; /* paths, in the order in which they are to run */
    pool *shared;
    int settled, written; /* entries before `settled` are on disk */
};

static void list_files(const char *path, bool is_top, GPtrArray *files) {
    g_auto(GStrv) names = folder_names(path, NULL);
    for (GStrv name = names; name && *name; name++) {
        g_autofree char *inside = g_build_filename(path, *name, NULL);
        if (is_top && strlen(*name) != SHA1_DIGITS && g_file_test(inside, G_FILE_TEST_IS_DIR)) {
            list_files(inside, false, files);
        } else {
            g_ptr_array_add(files, g_steal_pointer(&inside));
        }
    }
}

/* Leaves alone what a user put there under a name of their own. */
static bool remove_file(const corpus *kept, const char *path) {
    const char *name = strrchr(path, '/') + 1;
    if (strspn(name, "0123456789abcdef") != SHA1_DIGITS || name[SHA1_DIGITS] || unlink(path) != 0) {
        return false;
    }
    g_autofree char *parent = g_path_get_dirname(path);
    if (strcmp(parent, kept->path) != 0) {
        rmdir(parent);
    }
    return true;
}

/* The order is random, so that short runs, which load only a part, load all of it between them. */
static void list_stored(corpus *kept, const char *top, uint64_t seed) {
    GPtrArray *files = kept->stored;
    list_files(top, true, files);
    random_stream random = {seed};
    for (unsigned i = files->len; i > 1; i--) {
        void **other = &files->pdata[random_below(&random, i)];
        void *last = files->pdata[i - 1];
        files->pdata[i - 1] = *other;
        *other = last;
    }
    while (files->len > MOST_FILES) {
        remove_file(kept, files->pdata[files->len - 1]);
        g_ptr_array_remove_index(files, files->len - 1);
    }
}

corpus *corpus_open(const target *tested, const campaign_options *options, GError **error) {
    g_autofree char *name = store_name(tested);
    g_autofree char *top = g_build_filename(options->folder, "corpus", name, NULL);
    corpus *kept = g_new(corpus, 1);
    *kept =
        (corpus){.op = tested->op,
                 .folder = options->folder,
                 .path = options->repeatable ? g_strdup_printf("%s/seed-%" PRIu64, top, options_seed(options))
                                             : g_strdup(top),
                 .stored = g_ptr_array_new_with_free_func(g_free),
                 .shared = shared_new(sizeof(pool))};
    if (options->repeatable) {
        folder_remove(kept->path);
    }
    list_stored(kept, top, options_seed(options));
    if (options->repeatable) {
        g_ptr_array_set_size(kept->stored, 0);
    }
    if (g_mkdir_with_parents(kept->path, 0777) != 0) {
        fail(error, "cannot write the folder %s (%s): choose another with --out", kept->path,
             g_strerror(errno));
        g_clear_pointer(&kept, corpus_free);
    }
    return kept;
}

void corpus_free(corpus *kept) {
    g_free(kept->path);
    g_ptr_array_unref(kept->stored);
    shared_free(kept->shared, sizeof(pool));
    g_free(kept);
}

static int count_entries(const pool *shared) {
    const int count = shared->count;
    return MIN(count, MOST_FILES);
}

static bool write_case(corpus *kept, const test_case *written, GError **error) {
    char line[CASE_MAX_TEXT];
    case_print(written, line);
    g_autofree char *text = g_strconcat(line, "\n", NULL);
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA1, text, -1);
    g_autofree char *path = g_build_filename(kept->path, name, NULL);
    kept->written++;
    return store_write(kept->folder, path, text, error);
}

bool corpus_save(corpus *kept, GError **error) {
    for (int i = kept->settled, count = count_entries(kept->shared); i < count; i++) {
        entry *next = &kept->shared->entries[i];
        if (!next->author) {
            continue;
        }
        if (!next->is_saved && !write_case(kept, &next->kept, error)) {
            return false;
        }
        next->is_saved = true;
        kept->settled += kept->settled == i;
    }
    return true;
}

void corpus_thin(const corpus *kept) {
    int files = (int)kept->stored->len + kept->written;
    for (unsigned i = 0; i < kept->stored->len && files > ROOMY_FILES; i++) {
        files -= kept->shared->is_idle[i] && remove_file(kept, kept->stored->pdata[i]);
    }
}

int corpus_gains(const corpus *kept) {
    return kept->shared->gains;
}

static bool read_case(const char *path, const brink_operator *op, test_case *parsed) {
    g_autoptr(GPtrArray) lines = case_file_read(path, NULL);
    const case_line *line = lines && lines->len ? lines->pdata[0] : NULL;
    return line && case_parse(line->text, strlen(line->text), op, parsed, NULL);
}

bool corpus_next(corpus_reader *reader, test_case *next) {
    pool *shared = reader->kept->shared;
    const GPtrArray *stored = reader->kept->stored;
    while (reader->next_shared < count_entries(shared)) {
        const entry *other = &shared->entries[reader->next_shared++];
        if (other->author && other->author != getpid()) {
            case_copy(next, &other->kept);
            return true;
        }
    }
    while (shared->next_stored < (int)stored->len) {
        const int number = shared->next_stored++;
        if (number >= (int)stored->len) {
            break;
        }
        if (read_case(stored->pdata[number], reader->kept->op, next)) {
            reader->lent = number + 1;
            return true;
        }
        shared->is_idle[number] = true;
    }
    return false;
}

void corpus_note(corpus_reader *reader, const test_case *ran, const uint8_t *feedback) {
    pool *shared = reader->kept->shared;
    const int lent = reader->lent;
    reader->lent = 0;
    /* Until the stored cases have run, nearly any case looks new. An engine keeps what really is, and its
     * mutations show that again. */
    if (!feedback || (!lent && shared->next_stored < (int)reader->kept->stored->len)) {
        return;
    }
    /* Two jobs that add at once may lose a feature, which is then only found again. */
    if (!novelty_add(shared->seen, feedback)) {
        if (lent) {
            shared->is_idle[lent - 1] = true;
        }
        return;
    }
    shared->gains += !lent;
    const int place = shared->count++;
    if (place < MOST_FILES) {
        entry *added = &shared->entries[place];
        case_copy(&added->kept, ran);
        added->is_saved = lent != 0;
        added->author = getpid();
    }
}
