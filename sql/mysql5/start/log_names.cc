// SPDX-License-Identifier: GPL-2.0-only
#include "log_names.h"

#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <utility>

#include "mysql5/files.h"

namespace outrider {
namespace mysql5 {

namespace {

std::string stem_of(const std::string &path) {
  const std::string name = path.substr(path.rfind('/') + 1);
  return name.substr(0, name.find('.'));
}

/** Zero if there is no such file. */
std::pair<time_t, long> last_written(const std::string &path) {
  struct stat facts = {};
  stat(path.c_str(), &facts);
  return {facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec};
}

}  // namespace

void name_logs_after_host(const Directory &directory, Arguments *arguments) {
  char host[HOST_NAME_MAX + 1] = "";
  const std::string pid_file = arguments->value("pid-file", "", 3);
  if (pid_file.empty() || arguments->find("log-basename") ||
      gethostname(host, HOST_NAME_MAX))
    return;
  const auto name = [&](const char *option, const std::string &ending) {
    const std::string by_host = stem_of(host) + ending,
                      by_pid = stem_of(pid_file) + ending;
    if (last_written(resolve(by_pid + ".index", directory.path)) <=
        last_written(resolve(by_host + ".index", directory.path)))
      arguments->add_overrides({option + ('=' + by_host)});
  };
  const Option *last_switch = nullptr;
  for (const Option &option : arguments->options)
    if (option.without_prefix().name == "log-bin") last_switch = &option;
  if (last_switch && last_switch->name == "log-bin" && last_switch->value.empty())
    name("log-bin", "-bin");
  if (arguments->value("relay-log").empty()) name("relay-log", "-relay-bin");
}

}  // namespace mysql5
}  // namespace outrider
