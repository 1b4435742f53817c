// SPDX-License-Identifier: GPL-2.0-only
/* A stage is this program run again with the same options, to check or upgrade a
directory with the server's own parser and engines. It opens no port or socket. A crash on
a damaged file ends only the stage. */
#pragma once

#include <string>

#include "mysql5/start/directory.h"

namespace outrider {
namespace mysql5 {

enum class Stage : char {
  /** On a shadow of the directory, with InnoDB read-only. */
  kCheckData = 'a',
  /** On a shadow with an empty InnoDB, when the real one is crashed or in use. */
  kCheckDefinitions = 'd',
  kUpgrade = 'u'
};

/** A private folder in tmpdir, for a stage's report, log and shadow. */
class Scratch {
 public:
  explicit Scratch(const Arguments &arguments);
  Scratch(const Scratch &) = delete;
  Scratch &operator=(const Scratch &) = delete;
  ~Scratch();

  static std::string report(const std::string &path) { return path + "/report"; }
  static std::string shadow(const std::string &path) { return path + "/data"; }
  std::string log() const { return path + "/log"; }

  std::string path;

 private:
  const Arguments &m_arguments;
};

/** Runs a stage and waits. A check's output goes to the scratch log. @return its status
 */
int start_stage(Stage stage, const Scratch &scratch);

bool is_stage();

/** In a stage, sets the options that it needs. @return whether this is one */
bool enter_stage(const Directory &directory, Arguments *arguments);

[[noreturn]] void run_stage();

}  // namespace mysql5
}  // namespace outrider
