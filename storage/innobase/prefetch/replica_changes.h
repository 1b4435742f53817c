// SPDX-License-Identifier: GPL-2.0-only
// InnoDB's side of the interface through which a replica's scout announces rows.
#pragma once

#include "lookahead/replica/changes.h"

namespace outrider {
namespace prefetch {

class ReplicaEngine final : public replica::ChangesEngine {
 public:
  ReplicaEngine() noexcept { replica::changes_engine = this; }
  ~ReplicaEngine() { replica::changes_engine = nullptr; }

  bool is_enabled() const override;
  std::unique_ptr<replica::Changes> begin() override;
};

}  // namespace prefetch
}  // namespace outrider
