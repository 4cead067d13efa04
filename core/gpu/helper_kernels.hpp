#pragma once

#include "gpu/device.hpp"

namespace warpbench {

/// The runner's own kernels, as PTX so that the driver can compile them for any GPU.
///
/// warpbench_block(flag, ticket) holds the stream until the host writes `ticket` to `*flag`. It gives up after 20 ms,
/// because a launch may wait for the stream, as it does under a profiler, and the host would then never write the
/// ticket.
///
/// warpbench_sweep(data, count) reads `count` 16-byte words. Reading leaves L2 full of clean lines; writing would leave
/// dirty ones, and the timed kernel would pay for writing them back. The store never happens, as the data is zero, but
/// keeps the loads from being optimised away.
///
/// warpbench_digest(data, count, sum) adds the `digest_term` of each of `count` 8-byte words to `*sum`.
///
/// warpbench_original(mark) and warpbench_replacement(mark) write 1 and 2, which shows whether a swap took place.
constexpr const char* helper_kernels_ptx = R"(
.version 6.0
.target sm_50
.address_size 64

.visible .entry warpbench_block(.param .u64 flag, .param .u32 ticket)
{
    .reg .u64 %address, %deadline, %now;
    .reg .u32 %wanted, %seen;
    .reg .pred %waiting;
    ld.param.u64 %address, [flag];
    ld.param.u32 %wanted, [ticket];
    mov.u64 %deadline, %globaltimer;
    add.u64 %deadline, %deadline, 20000000;
POLL:
    ld.volatile.global.u32 %seen, [%address];
    mov.u64 %now, %globaltimer;
    setp.ne.u32 %waiting, %seen, %wanted;
    setp.lt.and.u64 %waiting, %now, %deadline, %waiting;
    @%waiting bra POLL;
    ret;
}

.visible .entry warpbench_sweep(.param .u64 data, .param .u32 count)
{
    .reg .u64 %address;
    .reg .u32 %index, %block, %width, %thread, %limit, %a, %b, %c, %d;
    .reg .pred %skip;
    ld.param.u64 %address, [data];
    ld.param.u32 %limit, [count];
    mov.u32 %block, %ctaid.x;
    mov.u32 %width, %ntid.x;
    mov.u32 %thread, %tid.x;
    mad.lo.u32 %index, %block, %width, %thread;
    setp.ge.u32 %skip, %index, %limit;
    @%skip ret;
    mad.wide.u32 %address, %index, 16, %address;
    ld.global.cg.v4.u32 {%a, %b, %c, %d}, [%address];
    lop3.b32 %a, %a, %b, %c, 0xFE;
    or.b32 %a, %a, %d;
    setp.eq.u32 %skip, %a, 0;
    @!%skip st.global.u32 [%address], %a;
    ret;
}

.visible .entry warpbench_digest(.param .u64 data, .param .u64 count, .param .u64 sum)
{
    .reg .u64 %base, %limit, %index, %stride, %address, %x, %shifted, %total;
    .reg .u32 %block, %blocks, %width, %thread;
    .reg .pred %done;
    ld.param.u64 %base, [data];
    ld.param.u64 %limit, [count];
    mov.u32 %block, %ctaid.x;
    mov.u32 %blocks, %nctaid.x;
    mov.u32 %width, %ntid.x;
    mov.u32 %thread, %tid.x;
    cvt.u64.u32 %index, %thread;
    mad.wide.u32 %index, %block, %width, %index;
    mul.wide.u32 %stride, %blocks, %width;
    mov.u64 %total, 0;
    setp.ge.u64 %done, %index, %limit;
    @%done ret;
NEXT:
    mad.lo.u64 %address, %index, 8, %base;
    ld.global.u64 %x, [%address];
    mad.lo.u64 %x, %index, 0x9E3779B97F4A7C15, %x;
    shr.u64 %shifted, %x, 30;
    xor.b64 %x, %x, %shifted;
    mul.lo.u64 %x, %x, 0xBF58476D1CE4E5B9;
    shr.u64 %shifted, %x, 27;
    xor.b64 %x, %x, %shifted;
    mul.lo.u64 %x, %x, 0x94D049BB133111EB;
    shr.u64 %shifted, %x, 31;
    xor.b64 %x, %x, %shifted;
    add.u64 %total, %total, %x;
    add.u64 %index, %index, %stride;
    setp.ge.u64 %done, %index, %limit;
    @!%done bra NEXT;
    ld.param.u64 %address, [sum];
    red.global.add.u64 [%address], %total;
    ret;
}

.visible .entry warpbench_original(.param .u64 mark)
{
    .reg .u64 %address;
    ld.param.u64 %address, [mark];
    st.global.u32 [%address], 1;
    ret;
}

.visible .entry warpbench_replacement(.param .u64 mark)
{
    .reg .u64 %address;
    ld.param.u64 %address, [mark];
    st.global.u32 [%address], 2;
    ret;
}
)";

/// The kernels of `helper_kernels_ptx`, which stay loaded until the device's context ends.
struct HelperKernels {
    static Result<HelperKernels> load(const Device& device);

    cuda::Handle block = nullptr;
    cuda::Handle sweep = nullptr;
    cuda::Handle digest = nullptr;
};

}  // namespace warpbench
