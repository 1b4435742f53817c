// SPDX-License-Identifier: GPL-2.0-only
/* Trims a crashed binary log as the server's recovery does, so that stock can start. */
#include "key_file.h"

#include <fcntl.h>
#include <getopt.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "binlog/reader/trim.h"
#include "binlog/reader/writers.h"

using outrider::binlog::KeyFile;
using outrider::binlog::TailScan;

namespace {

const char kUsage[] =
    "Usage: outrider-binlog-trim [OPTION...] BINLOG...\n"
    "Cuts the zeros and the unfinished write from the end of a crashed binary log.\n"
    "Stop the server first. Logs that were closed properly are left alone.\n"
    "\n"
    "  --check          say what would be cut, and change nothing\n"
    "  --key-file=FILE  for an encrypted log: file_key_management's keys, unencrypted\n"
    "  --cut-at-damage  also cut at damage, which LOSES committed transactions\n";

struct Options {
  bool check = false;
  bool cut_at_damage = false;
  KeyFile *keys = nullptr;
};

bool fail(const std::string &message) {
  fprintf(stderr, "outrider-binlog-trim: %s\n", message.c_str());
  return false;
}

TailScan scan_tail(int file, KeyFile *keys) {
  TailScan found = outrider::binlog::scan_tail(file, keys);
  if (found.verdict != TailScan::kUnreadable || !keys) return found;
  // The log does not record which of the two algorithms wrote it.
  keys->switch_algorithm();
  return outrider::binlog::scan_tail(file, keys);
}

bool process(int file, const std::string &path, const Options &options, bool is_in_use) {
  const std::string name = "'" + path + "'";
  const TailScan found = scan_tail(file, options.keys);
  switch (found.verdict) {
    case TailScan::kFailed:
      return fail("cannot read " + name + ": " + found.error);
    case TailScan::kForeign:
      return fail(name + " is not a binary log of MariaDB 10 or later");
    case TailScan::kUnreadable:
      return fail(name +
                  " is encrypted. Give its key with --key-file, or start Outrider" +
                  " once and shut it down.");
    case TailScan::kClosed:
      printf("%s was closed properly\n", name.c_str());
      return true;
    case TailScan::kDamaged:
      if (options.cut_at_damage) break;
      return fail(name + " is damaged at position " + std::to_string(found.events_end) +
                  ", within committed transactions. Nothing was cut.");
    case TailScan::kSound:
      break;
  }
  if (options.check || found.groups_end == found.size) {
    printf("%s ends at position %s, with %s bytes to cut\n", name.c_str(),
           std::to_string(found.groups_end).c_str(),
           std::to_string(found.size - found.groups_end).c_str());
    return true;
  }
  if (is_in_use)
    return fail(name + " is open in another process. Stop the server first.");
  const outrider::binlog::Trimmed trimmed = trim(file, path, found);
  if (trimmed.failed) return fail(trimmed.message);
  puts(trimmed.message.c_str());
  return true;
}

bool process(const std::string &path, const Options &options) {
  const bool is_in_use = outrider::binlog::has_writer(path.c_str());
  const int file = open(path.c_str(), (options.check ? O_RDONLY : O_RDWR) | O_NONBLOCK);
  if (file < 0) {
    const char *cause = strerror(errno);
    return fail("cannot open '" + path + "': " + cause);
  }
  const bool done = process(file, path, options, is_in_use);
  close(file);
  return done;
}

}  // namespace

int main(int argc, char **argv) {
  const option known[] = {{"check", no_argument, nullptr, 'c'},
                          {"cut-at-damage", no_argument, nullptr, 'd'},
                          {"help", no_argument, nullptr, 'h'},
                          {"key-file", required_argument, nullptr, 'k'},
                          {}};
  Options options;
  KeyFile keys;
  for (int letter; (letter = getopt_long(argc, argv, "h", known, nullptr)) != -1;) {
    switch (letter) {
      case 'c':
        options.check = true;
        break;
      case 'd':
        options.cut_at_damage = true;
        break;
      case 'h':
        fputs(kUsage, stdout);
        return 0;
      case 'k': {
        const std::string error = keys.load(optarg);
        if (!error.empty()) return !fail(error);
        options.keys = &keys;
        break;
      }
      default:
        fputs(kUsage, stderr);
        return 2;
    }
  }
  if (optind == argc) {
    fputs(kUsage, stderr);
    return 2;
  }
  bool all_done = true;
  for (int i = optind; i < argc; i++) all_done &= process(argv[i], options);
  return !all_done;
}
