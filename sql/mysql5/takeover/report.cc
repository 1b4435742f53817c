// SPDX-License-Identifier: GPL-2.0-only
#include "report.h"

#include <fstream>

#include "mysql5/files.h"

namespace outrider {
namespace mysql5 {

// A record is one of these, and two texts that each end in a NUL.
enum Kind : char { kVisit = 'v', kRefusal = 'r', kNote = 'n', kProof = 'p', kEnd = 'e' };

Report::Report(std::string path) : m_path(std::move(path)) {
  std::ifstream file(m_path);
  char kind;
  std::string first, second;
  while (file.get(kind) && getline(file, first, '\0') && getline(file, second, '\0'))
    apply(kind, first, second);
}

bool Report::visit(const std::string &object) {
  if (m_visited.count(printable(object))) return false;
  append(kVisit, object);
  return true;
}

void Report::refuse(const std::string &problem, const std::string &remedy) {
  append(kRefusal, problem, remedy);
}

void Report::note(const std::string &text) { append(kNote, text); }
void Report::prove(const std::string &table) { append(kProof, table); }
void Report::finish() { append(kEnd); }

void Report::apply(char kind, const std::string &first, const std::string &second) {
  if (kind == kVisit) m_visited.insert(m_current = first);
  if (kind == kRefusal) findings.push_back({m_current, first, second});
  if (kind == kNote) notes.push_back(m_current + ": " + first);
  if (kind == kProof) proven.insert(first);
  if (kind == kEnd) m_is_finished = true;
}

void Report::append(char kind, const std::string &first, const std::string &second) {
  std::ofstream file(m_path, std::ios::app);
  if (!(file << kind << printable(first) << '\0' << printable(second) << '\0').flush())
    fail("write", m_path);
  apply(kind, printable(first), printable(second));
}

}  // namespace mysql5
}  // namespace outrider
