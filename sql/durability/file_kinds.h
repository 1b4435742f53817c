// SPDX-License-Identifier: GPL-2.0-only
// Tells by its name whether anything depends on a file that mysys has changed.
#pragma once

#include <cstring>
#include <initializer_list>

namespace outrider {
namespace files {

enum class Kind {
  kOther,
  kDefinition,
  /** Of an engine that syncs too little itself. */
  kTableFile,
};

inline const char *last_part(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

inline const char *extension(const char *path) {
  const char *dot = strrchr(last_part(path), '.');
  return dot ? dot : "";
}

inline bool has_extension(const char *path, std::initializer_list<const char *> choices) {
  const char *found = extension(path);
  for (const char *choice : choices)
    if (!strcmp(found, choice)) return true;
  return false;
}

/** ALTER's intermediate tables have the same prefix, but recovery depends on them. */
inline bool is_temporary_table(const char *path) {
  const char *name = last_part(path);
  if (strncmp(name, "#sql", 4) != 0) return false;
  for (const char *prefix :
       {"#sql-alter-", "#sql-backup-", "#sql-exchange-", "#sql-shadow-"})
    if (!strncmp(name, prefix, strlen(prefix))) return false;
  return true;
}

inline Kind kind_of(const char *path) {
  if (is_temporary_table(path)) return Kind::kOther;
  // A final dash marks the backup that recovery puts back.
  if (has_extension(path,
                    {".frm", ".frm-", ".par", ".TRG", ".TRG-", ".TRN", ".TRN-", ".opt"}))
    return Kind::kDefinition;
  if (has_extension(path,
                    {".MYI", ".MYD", ".MAI", ".MAD", ".MRG", ".CSM", ".CSV", ".ARZ"}))
    return Kind::kTableFile;
  return Kind::kOther;
}

}  // namespace files
}  // namespace outrider
