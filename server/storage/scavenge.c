// The first page holds only the header and the schema, and every release puts its tables' roots on the same pages. So
// the first page of an empty database can stand in for it. The parts are then collected into a new table, by naming
// each page in turn as the root of a table and keeping the rows whose checksums hold.
#include "server/storage/scavenge.h"

#include "common/base/text.h"
#include "server/storage/checkpoint_rows.h"
#include "server/storage/folder.h"
#include "server/storage/sql.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

// From SQLite's description of its file format.
static const char sqlite_magic[] = "SQLite format 3";
enum { PAGE_COUNT_OFFSET = 28, PAGE_COUNT_AND_FREE_LIST_BYTES = 12 };

static bool copy_file(const char *from, const char *to, const char *suffix) {
    Text source = {0}, destination = {0};
    text_printf(&source, "%s%s", from, suffix);
    text_printf(&destination, "%s%s", to, suffix);
    uv_fs_t request;
    const int status = uv_fs_copyfile(NULL, &request, source.items, destination.items, UV_FS_COPYFILE_EXCL, NULL);
    uv_fs_req_cleanup(&request);
    const bool copied = status == UV_ENOENT || (status == 0 && chmod(destination.items, 0600) == 0);
    list_free(&source);
    list_free(&destination);
    return copied;
}

static bool read_at(const char *path, off_t offset, void *bytes, size_t size) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return false;
    const bool was_read = pread(file, bytes, size, offset) == (ssize_t)size;
    close(file);
    return was_read;
}

static bool has_header(const char *path) {
    char start[sizeof sqlite_magic];
    return read_at(path, 0, start, sizeof start) && memcmp(start, sqlite_magic, sizeof start) == 0;
}

static bool read_empty_first_page(const char *path, DatabaseMode mode, uint8_t *page, size_t page_bytes) {
    Text empty_path = {0};
    text_printf(&empty_path, "%s-empty", path);
    unlink(empty_path.items);
    Database *empty = database_open(empty_path.items, mode, NULL);
    const bool made = empty && database_finish_draft(empty, NULL);
    database_close(empty);
    const bool was_read = made && read_at(empty_path.items, 0, page, page_bytes);
    unlink(empty_path.items);
    list_free(&empty_path);
    return was_read;
}

static bool replace_first_page(const char *path) {
    // With small pages, this byte is the type of the second page. With large ones it is unused space in the first.
    uint8_t page_type = 0;
    if (!read_at(path, SMALL_PAGE_BYTES, &page_type, 1)) return false;
    const size_t page_bytes = page_type ? SMALL_PAGE_BYTES : LARGE_PAGE_BYTES;
    uint8_t page[LARGE_PAGE_BYTES];
    if (!read_empty_first_page(path, page_type ? DATABASE_DRAFT : DATABASE_LARGE_DRAFT, page, page_bytes)) return false;
    // SQLite then counts the pages by the file's size, and reuses none of them.
    memset(page + PAGE_COUNT_OFFSET, 0, PAGE_COUNT_AND_FREE_LIST_BYTES);
    const int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0) return false;
    const bool written = write(file, page, page_bytes) == (ssize_t)page_bytes;
    close(file);
    return written;
}

// Opening it also checks its storage format.
static bool fold_log(const char *path) {
    Database *database = database_open(path, DATABASE_WRITE, NULL);
    const bool opened = database != NULL;
    database_close(database);
    return opened;
}

static bool collect_parts_from(Database *database, int64_t page) {
    Text text = {0};
    text_printf(&text,
                "PRAGMA writable_schema = ON; UPDATE sqlite_schema SET rootpage = %lld WHERE name = 'any_page';"
                "PRAGMA writable_schema = RESET",
                (long long)page);
    const bool named = sql_execute(database, text.items, NULL);
    list_free(&text);
    if (database_log_is_long(database)) database_fold_log(database);
    return named && checkpoint_adopt_parts(database, "SELECT * FROM any_page");
}

static bool collect_parts(Database *database) {
    int64_t pages = 0;
    bool collected =
        sql_read_numbers(database, "PRAGMA page_count", &pages, 1, NULL) &&
        sql_execute(database,
                    "PRAGMA writable_schema = ON;"
                    "DELETE FROM sqlite_schema WHERE tbl_name = 'checkpoint_parts';"
                    "PRAGMA writable_schema = RESET;"
                    "CREATE TABLE checkpoint_parts(checkpoint, part, checksum, body, PRIMARY KEY(checkpoint, part));"
                    "CREATE TABLE any_page(checkpoint, part, checksum, body)",
                    NULL);
    for (int64_t page = 2; collected && page <= pages; page++) collected = collect_parts_from(database, page);
    return collected;
}

Database *scavenge_database(const char *path, const char *work_path) {
    folder_remove_database(work_path);
    // The log may hold a first page of its own, so the page is replaced again once the log has been folded in.
    const bool can_open = copy_file(path, work_path, "") && copy_file(path, work_path, "-wal") &&
                          (has_header(work_path) || replace_first_page(work_path)) && fold_log(work_path) &&
                          replace_first_page(work_path);
    Database *database = can_open ? database_open(work_path, DATABASE_WRITE, NULL) : NULL;
    if (database && collect_parts(database)) return database;
    database_close(database);
    return NULL;
}
