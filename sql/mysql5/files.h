// SPDX-License-Identifier: GPL-2.0-only
// Plain file work for the start, before the server's own facilities exist.
#pragma once

#include <set>
#include <stdexcept>
#include <string>

namespace outrider {
namespace mysql5 {

/** Ends the start, the check or the upgrade, with a message for the DBA. */
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/** Throws a Failure that names errno. */
[[noreturn]] void fail(const std::string &action, const std::string &path);

bool ends_with(const std::string &text, const std::string &ending);

/** path itself if it is absolute. */
std::string resolve(const std::string &path, const std::string &base);

bool exists(const std::string &path);
bool is_folder(const std::string &path);
std::set<std::string> names_in(const std::string &folder);
void make_folder(const std::string &path);

/** At most `limit` bytes. Nothing if there is no such file. */
std::string read_start(const std::string &path, size_t limit);

/** Replaces the file in one step, durably. */
void write_durably(const std::string &path, const std::string &content);

/** The copy has the full length, with a hole after `limit` bytes. */
void copy_file(const std::string &from, const std::string &to, size_t limit = ~size_t{0});

void sync_path(const std::string &path);
void sync_file_system(const std::string &path);

/** Follows no link, and reports no error. */
void remove_tree(const std::string &path);

/** Control characters as \xNN, so that a name cannot pose as another line of a log. */
std::string printable(const std::string &text);

}  // namespace mysql5
}  // namespace outrider
