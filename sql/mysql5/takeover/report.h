// SPDX-License-Identifier: GPL-2.0-only
// What a stage tells the process that started it, through a file that outlasts a crash.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace outrider {
namespace mysql5 {

struct Finding {
  std::string object, problem;
  /** What to run on MySQL first. */
  std::string remedy;
};

class Report {
 public:
  /** Reads what the file has so far. */
  explicit Report(std::string path);

  /** Names the object that is read next. @return false if an earlier run got to it */
  bool visit(const std::string &object);
  /** The object that is being visited cannot be carried over. */
  void refuse(const std::string &problem, const std::string &remedy);
  void note(const std::string &text);
  /** A table's rows and indexes were found to be where we look for them. */
  void prove(const std::string &table);
  void finish();

  std::vector<Finding> findings;
  std::vector<std::string> notes;
  std::set<std::string> proven;
  size_t visits() const { return m_visited.size(); }
  bool is_finished() const { return m_is_finished; }

 private:
  void apply(char kind, const std::string &first, const std::string &second);
  void append(char kind, const std::string &first = "", const std::string &second = "");

  std::string m_path, m_current;
  std::set<std::string> m_visited;
  bool m_is_finished = false;
};

}  // namespace mysql5
}  // namespace outrider
