// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "sql_parse.h"
#include "sql_sequence.h"

#include "definitions.h"
#include "file_changes.h"
#include "file_hook.h"
#include "file_kinds.h"

#include <mysys_err.h>

#include <set>

namespace outrider {
namespace files {

using binlog::definitions_are_synced;
using Paths = std::set<std::string>;

struct Failure {
  std::string path;
  int cause;
};

struct Changes {
  Paths unsynced_files, unsynced_folders;
  /** Synced or not. */
  Paths created_table_files;
  handlerton *engine_of_sequence = nullptr;
  /** The first one, which the client has yet to hear of. */
  Failure failure{};
};

namespace {

thread_local Statement *statement;

Changes *changes_if_any() { return statement ? statement->changes_if_any() : nullptr; }

/** The hooks come between upstream's calls and its looks at errno. */
struct KeptErrno {
  const int value = errno;
  ~KeptErrno() { errno = value; }
};

void report(const Failure &failure, myf flags, const char *consequence = "") {
  char cause[MYSYS_STRERROR_SIZE];
  my_strerror(cause, sizeof cause, failure.cause);
  my_printf_error(EE_SYNC, "Can't sync '%s' to disk (Errcode: %d \"%s\")%s", flags,
                  failure.path.c_str(), failure.cause, cause, consequence);
}

/** Lets one commit of the file system's journal serve all the files. */
void start_writing(const Paths &files) {
  if (files.size() < 2 || my_disable_sync) return;
  for (const std::string &path : files) {
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (file < 0) continue;
    sync_file_range(file, 0, 0, SYNC_FILE_RANGE_WRITE);
    close(file);
  }
}

/** @return the first failure, if there is one */
Failure sync_all(const Paths &files, const Paths &folders) {
  const KeptErrno kept;
  Failure first{};
  start_writing(files);
  for (const Paths *paths : {&files, &folders})
    for (const std::string &path : *paths) {
      const Failure outcome{path, binlog::wants_definition_sync() ? sync_path(path) : 0};
      if (!outcome.cause) continue;
      report(outcome, MYF(ME_ERROR_LOG_ONLY));
      if (!first.cause) first = outcome;
    }
  return first;
}

Failure sync_collected(Changes &changes) {
  Failure failure = sync_all(changes.unsynced_files, changes.unsynced_folders);
  changes.unsynced_files.clear();
  changes.unsynced_folders.clear();
  if (handlerton *engine = changes.engine_of_sequence) engine->flush_logs(engine);
  changes.engine_of_sequence = nullptr;
  return failure;
}

void raise_at_end(const Failure &failure) {
  if (failure.cause && statement && !statement->changes().failure.cause)
    statement->changes().failure = failure;
}

bool raise_now(const Failure &failure) {
  if (!failure.cause) return false;
  if (current_thd) report(failure, MYF(0));
  errno = my_errno = failure.cause;
  return true;
}

void tables_filled(Changes &changes) {
  changes.unsynced_files.insert(changes.created_table_files.begin(),
                                changes.created_table_files.end());
}

/** As when REPAIR, OPTIMIZE or ALTER DATABASE has written a file under another name. */
bool is_rewrite(const char *from, const char *to) {
  return kind_of(from) == Kind::kOther && !is_temporary_table(from) &&
         from[strlen(from) - 1] != '~';  // The writer of those has synced them.
}

void created(const char *path) {
  // Outside a statement there is only an engine's recovery, which can do it again.
  if (!statement || !definitions_are_synced()) return;
  const Kind kind = kind_of(path);
  // writefile() syncs a new .frm and its folder.
  if (kind == Kind::kOther || has_extension(path, {".frm"})) return;
  Changes &changes = statement->changes();
  changes.unsynced_files.insert(path);
  changes.unsynced_folders.insert(folder_of(path));
  if (kind == Kind::kTableFile) changes.created_table_files.insert(path);
}

void removed(const char *path) {
  if (kind_of(path) != Kind::kOther) name_changed(path);
}

int before_rename(const char *from, const char *to) {
  if (kind_of(to) == Kind::kOther) return 0;
  Changes *changes = changes_if_any();
  const bool is_unsynced = changes && changes->unsynced_files.erase(from);
  if (!is_unsynced && !is_rewrite(from, to)) return 0;
  const Failure failure = sync_all({from}, {});
  raise_at_end(failure);
  return errno = failure.cause;
}

/** The old index, which looks sound, must not come back beside rows that have moved. */
void rows_rewritten(const char *path) {
  if (!statement || !has_extension(path, {".MYD", ".MAD"})) return;
  std::string index = path;
  index.back() = 'I';
  statement->changes().unsynced_files.insert(index);
}

void renamed(const char *from, const char *to) {
  const Kind kind = kind_of(to);
  if (kind == Kind::kOther || !definitions_are_synced()) return;
  name_changed(to);
  if (folder_of(from) != folder_of(to)) name_changed(from);
  if (is_rewrite(from, to)) rows_rewritten(to);
  // An engine may commit next, and recovery compares its state with the definition's.
  if (kind == Kind::kDefinition) sync_changes();
}

const st_file_watcher watcher{created, removed, before_rename, renamed, name_changed};
const bool installed = (my_file_watcher = &watcher);

}  // namespace

Statement::Statement(THD *thd) : thd_(thd), outer_(statement) { statement = this; }

Statement::~Statement() {
  DBUG_ASSERT(statement == this);
  sync_changes();
  statement = outer_;
  if (!changes_ || !changes_->failure.cause || thd_->is_error()) return;
  Diagnostics_area *answer = thd_->get_stmt_da();
  answer->set_overwrite_status(true);
  report(changes_->failure, MYF(0), ". A power cut may undo the statement");
  answer->set_overwrite_status(false);
}

void Statement::tables_closed() {
  if (!changes_) return;
  if (thd_->lex->sql_command == SQLCOM_CREATE_TABLE &&
      thd_->lex->first_select_lex()->item_list.elements)
    tables_filled(*changes_);
  sync_changes();
}

Changes &Statement::changes() {
  if (!changes_) changes_.reset(new Changes);
  return *changes_;
}

void name_changed(const char *path) {
  if (!definitions_are_synced()) return;
  if (statement)
    statement->changes().unsynced_folders.insert(folder_of(path));
  else
    sync_all({}, {folder_of(path)});
}

void sequence_written(TABLE *table, handlerton *engine, bool by_function) {
  if (!statement || !definitions_are_synced() || engine->db_type != DB_TYPE_INNODB ||
      table->s->tmp_table != NO_TMP_TABLE)
    return;
  THD *thd = table->in_use;
  const enum_sql_command command = thd->lex->sql_command;
  /* The commit of the rows that use a value also syncs the earlier redo of the sequence.
  That is too late for a cache, from which other sessions take values meanwhile. */
  const bool commit_follows =
      by_function && command != SQLCOM_ALTER_SEQUENCE && table->s->sequence->cache <= 1 &&
      (is_update_query(command) || thd->in_sub_stmt & SUB_STMT_TRIGGER);
  if (!commit_follows) statement->changes().engine_of_sequence = engine;
}

void sync_changes() {
  if (Changes *changes = changes_if_any()) raise_at_end(sync_collected(*changes));
}

bool sync_file(const char *path) {
  const std::string folder = folder_of(path);
  if (Changes *changes = changes_if_any()) {
    changes->unsynced_files.erase(path);
    changes->unsynced_folders.erase(folder);
  }
  return raise_now(sync_all({path}, {folder}));
}

bool sync_name(const char *path) { return raise_now(sync_all({}, {folder_of(path)})); }

bool sync_copied_tables() {
  Changes *changes = changes_if_any();
  if (!changes) return false;
  tables_filled(*changes);
  return raise_now(sync_collected(*changes));
}

std::string folder_of(const char *path) {
  std::string name = path;
  name.erase(name.find_last_not_of('/') + 1);
  name.erase(name.rfind('/') + 1);
  return name.empty() ? "./" : name;
}

int sync_path(const std::string &path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return errno == ENOENT ? 0 : errno;
  // Some file systems have no sync for a folder, and say EINVAL.
  const int cause = my_sync(file, MYF(0)) && my_errno != EINVAL ? my_errno : 0;
  close(file);
  return cause;
}

}  // namespace files
}  // namespace outrider
