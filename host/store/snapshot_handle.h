// A snapshot as it crosses the ABI.
#pragma once

#include <memory>

#include "host/store/store.h"

struct runboard_snapshot {
  std::shared_ptr<const runboard::host::StoreSnapshot> state;
};
