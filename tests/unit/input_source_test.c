// Files, pipes, folders, PDFs and threads.
#include "pipeline/input/load.h"
#include "pipeline/input/walk.h"
#include "tests/unit/input_support.h"

#include <ftw.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static cr_arena arena;

static void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "w");
    ck_assert(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static char *enter_scratch_folder(void) {
    static char folder[] = P_tmpdir "/checkread-XXXXXX";
    memset(folder + sizeof folder - 7, 'X', 6);
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    return folder;
}

static int remove_member(const char *path, const struct stat *, int, struct FTW *) {
    return remove(path);
}

static void remove_folder(const char *folder) {
    ck_assert_int_eq(nftw(folder, remove_member, 4, FTW_DEPTH | FTW_PHYS), 0);
}

// Page 1 is black on its left half, and page 2 on its right. poppler rebuilds the missing index.
#define PDF_PAGES                                                                                  \
    "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n"                                     \
    "2 0 obj <</Type/Pages/Count 2/Kids[3 0 R 4 0 R]/MediaBox[0 0 400 100]>> endobj\n"             \
    "3 0 obj <</Type/Page/Parent 2 0 R/Contents 5 0 R>> endobj\n"                                  \
    "4 0 obj <</Type/Page/Parent 2 0 R/Contents 6 0 R>> endobj\n"                                  \
    "5 0 obj <</Length 18>> stream\n000 0 200 100 re f\nendstream endobj\n"                        \
    "6 0 obj <</Length 18>> stream\n200 0 200 100 re f\nendstream endobj\n"                        \
    "7 0 obj <</Title(x\\nPages: 9)>> endobj\n"
static char pdf[] = PDF_PAGES "trailer <</Root 1 0 R/Info 7 0 R>>\n%%EOF\n";

START_TEST(pdf_pages_are_drawn) {
    char *folder = enter_scratch_folder();
    write_file("-f $(x).png", pdf, strlen(pdf));
    cr_image image;
    cr_error error;
    for (int page = 1; page <= 2; page++) {
        ck_assert(cr_input_load("-f $(x).png", page, &arena, &image, &error));
        ck_assert(image.width == 2400 && image.height == 600);
        ck_assert_int_eq(image.pixels[300 * 2400 + 100], page == 1 ? 0 : 255);
    }
    ck_assert(!cr_input_load("-f $(x).png", 3, &arena, &image, &error));
    ck_assert_str_eq(error.message, "-f $(x).png: there is no item 3: the last is 2");
    ck_assert(!cr_input_load("absent", 1, &arena, &image, &error));
    ck_assert_str_eq(error.message, "absent: cannot open: No such file or directory");
    ck_assert_int_eq(decoded((cr_encoded){(uint8_t *)pdf, strlen(pdf)}, &arena).image.width, 2400);
    remove_folder(folder);
}

START_TEST(pdf_faults_are_named) {
    cr_encoded file = {(uint8_t *)pdf, strlen(pdf)};
    assert_refused((cr_encoded){file.bytes, sizeof PDF_PAGES}, "cut off");
    assert_refused(spliced(file, 9, sizeof PDF_PAGES - 10, "", 0, &arena), "PDF is damaged");
    const char *original = getenv("PATH");
    char *path = strdup(original ? original : "");
    setenv("PATH", "/nonexistent", 1);
    assert_refused(file, "install poppler-utils");
    setenv("PATH", path, 1);
    free(path);
}

static cr_encoded pdf_of_image(const char *description, const char *data) {
    enum { MOST_BYTES = 1024 };
    char *text = cr_arena_take(&arena, MOST_BYTES);
    int size = snprintf(
        text, MOST_BYTES,
        "%%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n"
        "2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]/MediaBox[0 0 400 100]>> endobj\n"
        "3 0 obj <</Type/Page/Parent 2 0 R/Contents 4 0 R\n"
        "/Resources<</XObject<</I 5 0 R>>>>>> endobj\n"
        "4 0 obj <</Length 24>> stream\n400 0 0 100 0 0 cm /I Do\nendstream endobj\n"
        "5 0 obj <</Subtype/Image/ColorSpace/DeviceGray/BitsPerComponent 1%s/Length %zu>>\n"
        "stream\n%s\nendstream endobj\ntrailer <</Root 1 0 R>>\n%%%%EOF\n",
        description, strlen(data), data);
    return (cr_encoded){(uint8_t *)text, (size_t)size};
}

START_TEST(images_in_a_pdf_are_checked) {
    ck_assert_int_eq(decoded(pdf_of_image("/Width 8/Height 2", "\1\1"), &arena).image.pixels[0], 0);
    assert_refused(pdf_of_image("/Width 60000/Height 60000", "\1\1"), "too large: 60000 x 60000");
    assert_refused(pdf_of_image("/Width 8/Height 99/Filter/FlateDecode", "\x78\x9c\x63"),
                   "PDF is damaged");
}

START_TEST(images_come_through_a_pipe) {
    cr_image image = blotted(&arena, 200, 100, false, 1);
    cr_encoded file = encoded_as(CR_ENCODE_TIFF, &image, &arena);
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    ck_assert_int_eq(write(ends[1], file.bytes, file.size), file.size);
    close(ends[1]);
    cr_source *source = cr_source_open_descriptor(ends[0], nullptr);
    ck_assert_int_eq(close(ends[0]), 0);
    cr_entry entry;
    cr_scan scan = {};
    ck_assert(cr_source_next(source, &entry) && cr_entry_decode(&entry, &arena, &scan, nullptr));
    ck_assert_int_eq(largest_difference(&scan.image, &image), 0);
    cr_entry_release(&entry);
    ck_assert(!cr_source_next(source, &entry));
    cr_source_close(source);
}

typedef struct {
    const cr_entry *entry;
    const cr_image *expected;
    int right;
} job;

enum { THREADS = 3, ROUNDS = 30 };

static void *decode_repeatedly(void *context) {
    job *self = context;
    cr_arena own = {};
    for (int i = 0; i < ROUNDS; i++) {
        cr_scan scan;
        self->right += cr_entry_decode(self->entry, &own, &scan, nullptr) &&
                       memcmp(scan.image.pixels, self->expected->pixels,
                              (size_t)self->expected->width * self->expected->height) == 0;
    }
    cr_arena_free(&own);
    return nullptr;
}

START_TEST(threads_share_a_file) {
    char *folder = enter_scratch_folder();
    cr_image image = blotted(&arena, 200, 100, true, 2);
    cr_encoded file = encoded_as(CR_ENCODE_TIFF, &image, &arena);
    write_file("scan", file.bytes, file.size);
    cr_source *source = cr_source_open("scan", nullptr);
    cr_entry entry;
    ck_assert(cr_source_next(source, &entry));
    cr_source_close(source);
    pthread_t threads[THREADS];
    job jobs[THREADS];
    for (int i = 0; i < THREADS; i++) {
        jobs[i] = (job){&entry, &image, 0};
        ck_assert_int_eq(pthread_create(&threads[i], nullptr, decode_repeatedly, &jobs[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], nullptr);
        ck_assert_int_eq(jobs[i].right, ROUNDS);
    }
    cr_entry_release(&entry);
    remove_folder(folder);
}

static bool list_path(void *list, const char *path, const cr_error *problem) {
    ck_assert_ptr_null(problem);
    fprintf(list, "%s ", path);
    return true;
}

START_TEST(folders_are_walked_in_order_by_content) {
    char *folder = enter_scratch_folder();
    ck_assert(mkdir("b", 0700) == 0 && symlink("..", "b/up") == 0 && symlink("b", "c") == 0);
    ck_assert(symlink("gone", "link") == 0 && mkfifo("fifo.tif", 0600) == 0);
    write_file("b/nameless", "II*\0", 4);
    write_file("Z.txt", "\x89PNG", 4);
    write_file("a.gif", "GIF89a", 6);
    write_file("empty.JPG", "", 0);
    write_file("._empty.JPG", "\0\5\x16\7", 4);
    write_file("labels.csv", "file,amount\n", 12);
    write_file("notes", "", 0);
    char *paths = nullptr;
    size_t size = 0;
    FILE *list = open_memstream(&paths, &size);
    ck_assert(cr_walk("./", list_path, list) && cr_walk("notes", list_path, list));
    fclose(list);
    ck_assert_str_eq(paths, "./Z.txt ./a.gif ./b/nameless ./empty.JPG notes ");
    free(paths);
    remove_folder(folder);
}

UNIT_MAIN(pdf_pages_are_drawn, pdf_faults_are_named, images_in_a_pdf_are_checked,
          images_come_through_a_pipe, threads_share_a_file, folders_are_walked_in_order_by_content)
