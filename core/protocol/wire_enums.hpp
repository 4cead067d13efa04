#pragma once

#include "model/capture.hpp"
#include "model/measurement.hpp"
#include "support/error.hpp"

namespace warpbench {

// Each enumeration in a message needs an `is_enumerator`, which tells its values from the other numbers that a damaged
// message may hold. The switches have no default, so the compiler points here when an enumeration gains a value.

inline bool is_enumerator(ErrorKind kind) {
    return !to_string(kind).empty();
}

constexpr bool is_enumerator(ScalarType type) {
    switch (type) {
        case ScalarType::i8:
        case ScalarType::u8:
        case ScalarType::i16:
        case ScalarType::u16:
        case ScalarType::i32:
        case ScalarType::u32:
        case ScalarType::i64:
        case ScalarType::u64:
        case ScalarType::f32:
        case ScalarType::f64:
        case ScalarType::f16:
        case ScalarType::bf16:
        case ScalarType::boolean:
            return true;
    }
    return false;
}

constexpr bool is_enumerator(Fill fill) {
    switch (fill) {
        case Fill::none:
        case Fill::zeros:
        case Fill::random:
        case Fill::ramp:
        case Fill::constant:
        case Fill::file:
            return true;
    }
    return false;
}

constexpr bool is_enumerator(CacheState cache) {
    switch (cache) {
        case CacheState::cold:
        case CacheState::warm:
            return true;
    }
    return false;
}

constexpr bool is_enumerator(LoadedAs loaded) {
    switch (loaded) {
        case LoadedAs::cubin:
        case LoadedAs::ptx_jit:
            return true;
    }
    return false;
}

constexpr bool is_enumerator(Replay replay) {
    switch (replay) {
        case Replay::unchecked:
        case Replay::exact:
        case Replay::within_tolerance:
        case Replay::differs:
            return true;
    }
    return false;
}

}  // namespace warpbench
