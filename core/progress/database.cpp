#include "core/progress/database.h"

#include "core/base/errors.h"
#include "core/base/files.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include <algorithm>
#include <cstring>

namespace warpglass::progress {
namespace {

constexpr int patience_milliseconds = 5000;

int bind_value(sqlite3_stmt* statement, int index, const Database::Value& value) {
    return std::visit(
        [&]<typename Type>(const Type& held) {
            if constexpr (std::is_same_v<Type, std::nullptr_t>) {
                return sqlite3_bind_null(statement, index);
            } else if constexpr (std::is_same_v<Type, std::string_view>) {
                // SQLite would take a null pointer for NULL.
                return sqlite3_bind_text64(statement, index, held.empty() ? "" : held.data(),
                                           held.size(), SQLITE_STATIC, SQLITE_UTF8);
            } else {
                return sqlite3_bind_int64(statement, index, static_cast<sqlite3_int64>(held));
            }
        },
        value);
}

} // namespace

bool Row::is_null(int column) const {
    return sqlite3_column_type(statement_, column) == SQLITE_NULL;
}

std::int64_t Row::number(int column) const {
    return sqlite3_column_int64(statement_, column);
}

std::size_t Row::count(int column) const {
    return static_cast<std::size_t>(std::max<std::int64_t>(number(column), 0));
}

std::string Row::text(int column) const {
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column));
    return {bytes, bytes + sqlite3_column_bytes(statement_, column)};
}

Database::Database(std::filesystem::path path, const char* name, int flags)
    : path_(std::move(path)), connection_(nullptr, sqlite3_close) {
    sqlite3* opened = nullptr;
    const int code = sqlite3_open_v2(name, &opened, flags, nullptr);
    connection_.reset(opened);
    check(code);
    sqlite3_busy_timeout(opened, patience_milliseconds);
}

// The default rollback journal, not WAL: it works in a home folder on a network, as labs have, and
// lets a full disk still be read.
Database Database::on_disk(const std::filesystem::path& path) {
    std::error_code ignored; // opening fails then, with a better reason
    std::filesystem::create_directories(path.parent_path(), ignored);
    Database database(path, path.c_str(), SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    database.run_script("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON");
    return database;
}

Database Database::copy_of(const std::filesystem::path& path) {
    Database copy(path, ":memory:", SQLITE_OPEN_READWRITE);
    if (file_exists(path)) {
        // Not read-only, or the journal of a write that was cut short could not be rolled back.
        const Database original(path, path.c_str(), SQLITE_OPEN_READWRITE);
        sqlite3_backup* backup =
            sqlite3_backup_init(copy.connection_.get(), "main", original.connection_.get(), "main");
        const int code = backup != nullptr ? sqlite3_backup_step(backup, -1) : SQLITE_NOMEM;
        sqlite3_backup_finish(backup);
        original.check(code);
    }
    copy.run_script("PRAGMA foreign_keys = ON");
    return copy;
}

void Database::run_script(const char* statements) {
    check(sqlite3_exec(connection_.get(), statements, nullptr, nullptr, nullptr));
}

void Database::run(std::string_view statement, std::initializer_list<Value> values,
                   const std::function<void(const Row&)>& on_row) {
    sqlite3_stmt* prepared = nullptr;
    check(sqlite3_prepare_v2(connection_.get(), statement.data(),
                             static_cast<int>(statement.size()), &prepared, nullptr));
    const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(prepared, sqlite3_finalize);
    int index = 0;
    for (const Value& value : values) {
        check(bind_value(prepared, ++index, value));
    }
    int code = SQLITE_OK;
    while ((code = sqlite3_step(prepared)) == SQLITE_ROW) {
        if (on_row) {
            on_row(Row(prepared));
        }
    }
    check(code);
}

std::int64_t Database::number(std::string_view statement, std::initializer_list<Value> values) {
    std::int64_t found = 0;
    run(statement, values, [&](const Row& row) { found = row.number(0); });
    return found;
}

void Database::transaction(Intent intent, const std::function<void()>& body) {
    run_script(intent == Intent::write ? "BEGIN IMMEDIATE" : "BEGIN");
    try {
        body();
        run_script("COMMIT");
    } catch (...) {
        // It fails, harmlessly, where SQLite has already rolled back.
        sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
        throw;
    }
}

void Database::refuse(std::string_view complaint) const {
    throw InputError(fmt::format("{} {}", path_.string(), complaint));
}

void Database::refuse_as_damaged() const {
    refuse("is damaged, and is left as it is: move it away to begin afresh");
}

void Database::check(int code) const {
    switch (code) {
    case SQLITE_OK:
    case SQLITE_DONE:
        return;
    case SQLITE_FULL:
        refuse("cannot grow: the disk is full");
    case SQLITE_BUSY:
        refuse("is kept busy by another program");
    case SQLITE_READONLY:
        refuse("may not be written");
    case SQLITE_CANTOPEN:
    case SQLITE_IOERR:
        refuse(fmt::format("cannot be used: {}",
                           std::strerror(sqlite3_system_errno(connection_.get()))));
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
    case SQLITE_ERROR: // our statements are fixed, so it is the tables that are not as they were
        refuse_as_damaged();
    default:
        refuse(fmt::format("cannot be used: {}", sqlite3_errstr(code)));
    }
}

} // namespace warpglass::progress
