// SPDX-License-Identifier: GPL-2.0-only
// Include it after upstream's headers.
#pragma once

namespace outrider {

/** While it lives, the session's errors and warnings are dropped. */
class Silence {
 public:
  explicit Silence(THD *thd) : m_thd(thd) { thd->push_internal_handler(&m_handler); }
  ~Silence() { m_thd->pop_internal_handler(); }
  Silence(const Silence &) = delete;
  Silence &operator=(const Silence &) = delete;

 private:
  THD *m_thd;
  Dummy_error_handler m_handler;
};

}  // namespace outrider
