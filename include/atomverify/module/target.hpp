// What the adapter is being compiled for.
#pragma once

#define ATOMVERIFY_HOST 1

/// Marks a helper that operations call.
#define ATOMVERIFY_FUNCTION
