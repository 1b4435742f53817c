<?php
// SPDX-License-Identifier: GPL-2.0-only

[, $phase, $port] = $argv;

function step(string $name, callable $action): void
{
    try {
        echo "$name: ", json_encode($action(), JSON_THROW_ON_ERROR), "\n";
    } catch (Throwable $error) {
        echo "$name: FAILED ", strtr($error->getMessage(), "\n", ' '), "\n";
    }
}
