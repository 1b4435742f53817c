// SPDX-License-Identifier: GPL-2.0-only
// Finds a byte in a block of text, with the widest instructions that the processor has.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace outrider {
namespace json {

constexpr std::ptrdiff_t kBlock = 64;

/** Gives a bit for each byte of a block that is `wanted` once `added` is set in it. */
using PlacesOf = uint64_t (*)(const char *block, char wanted, char added);

// NOLINTBEGIN(portability-simd-intrinsics)
inline uint64_t places_anywhere(const char *block, char wanted, char added) {
  uint64_t places = 0;
#ifdef __x86_64__
#pragma GCC unroll 4
  for (int at = 0; at < kBlock; at += 16) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i *>(block + at));
    places |= uint64_t(_mm_movemask_epi8(_mm_cmpeq_epi8(
                  _mm_or_si128(bytes, _mm_set1_epi8(added)), _mm_set1_epi8(wanted))))
              << at;
  }
#else
  for (int at = 0; at < kBlock; at++)
    places |= uint64_t((block[at] | added) == wanted) << at;
#endif
  return places;
}

#ifdef __x86_64__
__attribute__((target("avx2"))) inline uint64_t places_with_avx2(const char *block,
                                                                 char wanted,
                                                                 char added) {
  uint64_t places = 0;
#pragma GCC unroll 2
  for (int at = 0; at < kBlock; at += 32) {
    const __m256i bytes =
        _mm256_loadu_si256(reinterpret_cast<const __m256i *>(block + at));
    const __m256i equal = _mm256_cmpeq_epi8(
        _mm256_or_si256(bytes, _mm256_set1_epi8(added)), _mm256_set1_epi8(wanted));
    places |= uint64_t(uint32_t(_mm256_movemask_epi8(equal))) << at;
  }
  return places;
}
#endif
// NOLINTEND(portability-simd-intrinsics)

}  // namespace json
}  // namespace outrider
