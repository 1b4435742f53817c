// SPDX-License-Identifier: GPL-2.0-only
#include "room.h"

#include <sys/stat.h>
#include <sys/statvfs.h>

#include <algorithm>

#include "mysql5/files.h"

namespace outrider {
namespace mysql5 {

namespace {

/** Also zero for what is not there. */
struct stat facts_of(const std::string &path) {
  struct stat facts = {};
  stat(path.c_str(), &facts);
  return facts;
}

}  // namespace

bool Room::has(const std::string &path, uint64_t bytes) const {
  struct statvfs disk;
  if (statvfs(path.c_str(), &disk)) return true;
  for (const auto &growth : m_growth)
    if (facts_of(growth.first).st_dev == facts_of(path).st_dev) bytes += growth.second;
  return uint64_t{disk.f_bavail} * disk.f_frsize >= bytes;
}

bool Room::grow(const std::string &path, uint64_t bytes) {
  auto growth = std::find_if(
      m_growth.begin(), m_growth.end(),
      [&](const std::pair<std::string, uint64_t> &known) { return known.first == path; });
  if (growth == m_growth.end()) growth = m_growth.emplace(growth, path, 0);
  if (bytes <= growth->second) return true;
  if (!has(path, bytes - growth->second)) return false;
  growth->second = bytes;
  return true;
}

uint64_t size_of_file(const std::string &path) { return facts_of(path).st_size; }

uint64_t size_of(Sql &sql, const Object &table) {
  uint64_t in_files = 0;
  for (const std::string &file : table.files) in_files += size_of_file(file);
  // A table in the system tablespace has no file.
  if (!sql.attempt("SELECT data_length + index_length FROM information_schema.tables"
                   " WHERE table_schema = " +
                   literal(table.database) +
                   " AND table_name = " + literal(table.name)) ||
      sql.rows.empty() || sql.rows[0][0].empty())
    return in_files;
  return std::max<uint64_t>(in_files, std::stoull(sql.rows[0][0]));
}

}  // namespace mysql5
}  // namespace outrider
