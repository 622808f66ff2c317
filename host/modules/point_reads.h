// The functions of the data tables that read a series' points. Their contracts are in runboard/abi/.
#pragma once

#include <cstddef>
#include <cstdint>

#include "host/modules/series_handle.h"

namespace runboard::host::point_reads {

using VisitPoints = runboard_status (*)(void*, const runboard_point*, std::size_t);

runboard_status seek(const runboard_series_handle* handle, std::int64_t step, std::uint64_t* count) noexcept;
// That of runboard.data/1 takes fewer kinds of selection than that of runboard.attempts/1, which is read_any().
runboard_status read(const runboard_series_handle* handle, const runboard_selection* selection, VisitPoints visit,
                     void* context) noexcept;
runboard_status read_any(const runboard_series_handle* handle, const runboard_selection* selection, VisitPoints visit,
                         void* context) noexcept;
runboard_status read_roles(const runboard_series_handle* handle, std::uint64_t first, std::uint64_t count,
                           runboard_status (*visit)(void*, const runboard_point*, std::size_t, std::int32_t),
                           void* context) noexcept;
runboard_status prefetch(const runboard_series_handle* const* handles, const runboard_selection* selections,
                         std::size_t count, runboard_status (*then)(void*), void* context) noexcept;
runboard_status load(const runboard_series_handle* handle, const runboard_point* point, Visit<runboard_tensor> visit,
                     void* context, runboard_error* error) noexcept;

}  // namespace runboard::host::point_reads
