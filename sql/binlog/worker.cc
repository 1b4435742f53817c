// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"

#include "worker.h"

#include <my_pthread.h>

#include <system_error>

namespace outrider {

bool Worker::wake() {
  const std::lock_guard<std::mutex> lock(m_mutex);
  if (m_woken || m_stopping) return true;
  try {
    if (!m_thread.joinable()) m_thread = std::thread(&Worker::run, this);
  } catch (const std::system_error &) {
    return false;
  }
  m_woken = true;
  m_changed.notify_one();
  return true;
}

void Worker::stop() {
  {
    const std::lock_guard<std::mutex> lock(m_mutex);
    m_stopping = true;
  }
  m_changed.notify_one();
  if (m_thread.joinable()) m_thread.join();
}

void Worker::run() {
  my_thread_init();
  pthread_setname_np(pthread_self(), m_name);
  std::unique_lock<std::mutex> lock(m_mutex);
  for (;;) {
    m_changed.wait(lock, [this] { return m_woken || m_stopping; });
    if (m_stopping) break;
    m_woken = false;
    lock.unlock();
    const Clock::duration rest = m_step();
    lock.lock();
    m_changed.wait_for(lock, rest, [this] { return m_stopping; });
  }
  lock.unlock();
  my_thread_end();
}

}  // namespace outrider
