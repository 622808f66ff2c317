// Every point of many series in one file.
#pragma once

#include "runboard/host.h"
#include "runboard/http.h"

namespace runboard::scalars {

// Takes the parameters of the command `export`. The page narrows the rows further by `runs`, a list of attempts' ids.
void answer_export(Exchange& exchange, const Host& host);

}  // namespace runboard::scalars
