// SPDX-License-Identifier: GPL-2.0-only
/* A disk's contents, with what a power cut may bring back. */
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <deque>
#include <random>
#include <unordered_map>

namespace simdisk {

class Image {
 public:
  static constexpr size_t kBlockSize = 4096;
  /** 64 MiB. Beyond it the oldest writes become durable, as they do in a full cache. */
  static constexpr size_t kMostRemembered = 16384;

  /** A point in the sequence of writes. */
  using Mark = uint64_t;

  /** @param bytes  a whole number of blocks, owned by the caller */
  explicit Image(char *bytes) : bytes_(bytes) {}

  const char *at(size_t offset) const { return bytes_ + offset; }

  /** @return the point just after this write */
  Mark write(size_t offset, const char *data, size_t length) {
    for (size_t block = offset / kBlockSize; block * kBlockSize < offset + length;
         block++) {
      if (replaced_.size() == kMostRemembered) make_durable(durable_ + 1);
      replaced_.emplace_back(block, at(block * kBlockSize));
    }
    memcpy(bytes_ + offset, data, length);
    return durable_ + replaced_.size();
  }

  void make_durable(Mark up_to) {
    for (; durable_ < up_to; durable_++) replaced_.pop_front();
  }

  /** Leaves each block at one of its versions since it was last durable, all equally
  likely. @return how many blocks lost their newest version */
  size_t lose_power(uint64_t seed) {
    struct Draw {
      uint64_t versions = 1;
      bool reverted = false;
    };
    std::mt19937_64 random(seed);
    std::unordered_map<size_t, Draw> draws;
    size_t reverted = 0;
    for (const Version &version : replaced_) {
      // A reservoir sample of one, which starts with the newest version.
      Draw &draw = draws[version.block];
      if (random() % ++draw.versions) continue;
      memcpy(bytes_ + version.block * kBlockSize, version.bytes, kBlockSize);
      reverted += !draw.reverted;
      draw.reverted = true;
    }
    make_durable(durable_ + replaced_.size());
    return reverted;
  }

 private:
  struct Version {
    Version(size_t number, const char *from) : block(number) {
      memcpy(bytes, from, kBlockSize);
    }

    size_t block;
    char bytes[kBlockSize];
  };

  char *bytes_;
  Mark durable_ = 0;
  /** What the writes after durable_ replaced, oldest first. */
  std::deque<Version> replaced_;
};

}  // namespace simdisk
