// SPDX-License-Identifier: GPL-2.0-only
// What must be part of log.cc. It comes near the end, when upstream's types are complete.
#include "variables.inl"

#include "carry/group.inl"
#include "carry/variables.inl"
#include "mysql5/gtid/empty_group.inl"
#include "xa/hooks.inl"
