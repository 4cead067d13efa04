#include "analysis/opcode_table.hpp"

#include "support/text.hpp"

#include <unordered_map>

namespace warpbench {
namespace {

// The namespace keeps the short names of the enumerators away from the rest of a unity build.
namespace sass_table {

using enum InstructionClass;
using enum OperandShape;

struct Group {
    InstructionClass kind;
    OperandShape shape;
    std::string_view opcodes;
};

constexpr auto groups = std::to_array<Group>({
    {fp32, plain, "FADD FADD32I FCMP FFMA FFMA32I FMNMX FMNMX3 FMUL FMUL32I FSEL FSET FSWZADD RRO"},
    {fp32, compare, "FSETP FCHK"},
    {fp32, unmodelled, "FADD2 FFMA2 FMUL2 FHADD FHFMA"},
    {fp64, pairs, "DADD DFMA DMNMX DMUL"},
    {fp64, compare, "DSETP"},
    {fp64, unmodelled, "DSET"},
    {fp16, plain, "HADD2 HADD2_32I HFMA2 HFMA2_32I HMNMX2 HMUL2 HMUL2_32I HSET2 VHMNMX"},
    {fp16, compare, "HSETP2"},
    {tensor, matrix, "BMMA DMMA HMMA IMMA QMMA BGMMA HGMMA IGMMA QGMMA"},
    {tensor, unmodelled, "OMMA LDT LDTM STT STTM UTCATOMSWS UTCBAR UTCCP UTCHMMA UTCIMMA UTCOMMA UTCQMMA UTCSHIFT"},
    {special_function, plain, "MUFU"},
    {conversion, convert, "F2F F2I FRND I2F I2I"},
    {conversion, plain, "F2FP F2IP I2FP I2IP"},
    {integer, plain,
     "BFE BFI BMSK BREV FLO IABS IADD32I ICMP IDP IDP4A IMAD32I IMADSP IMUL32I ISCADD ISCADD32I ISET LEA LOP LOP3 "
     "LOP32I POPC SGXT SHF SHL SHR VABSDIFF VABSDIFF4 VADD VIADD VIADDMNMX VIMNMX VIMNMX3 VMAD VMNMX VSET VSHL VSHR "
     "XMAD"},
    {integer, sized, "IADD IADD3 IMNMX"},
    {integer, multiply, "IMAD IMUL"},
    {integer, compare, "ISETP PLOP3 PSETP VSETP"},
    {integer, irregular, "PSET"},
    {integer, unmodelled, "CSET CSETP"},
    {move, plain, "MOV32I MOVM PRMT S2R"},
    {move, sized, "MOV SEL"},
    {move, irregular, "CS2R P2R R2P"},
    {move, pairs, "LEPC"},
    {uniform, plain,
     "R2UR S2UR UBMSK UBREV UCLEA UF2FP UF2IP UFADD UFFMA UFLO UFMNMX UFMUL UFSEL UFSET UI2FP UI2IP UIABS ULEA ULOP "
     "ULOP3 ULOP32I UPOPC UPRMT USGXT USHF USHL USHR UVIADD UVIMNMX"},
    {uniform, sized, "UIADD3 UIMNMX UMOV USEL"},
    {uniform, multiply, "UIMAD"},
    {uniform, convert, "UF2F UF2I UFRND UI2F UI2I"},
    {uniform, compare, "UFSETP UISETP UPLOP3 UPSETP"},
    {uniform, irregular, "CS2UR"},
    {uniform, pairs, "ULEPC"},
    {uniform, unmodelled, "UGETNEXTWORKID UP2UR UR2UP UVIRTCOUNT"},
    {global_memory, load, "ATOM ATOMG LD LDG"},
    {global_memory, store, "LDGSTS RED REDG ST STG"},
    {global_memory, unmodelled,
     "CCTL CCTLL CCTLT LDGMC UBLKCP UBLKPF UBLKRED UCCTL UMEMSETS UTMACCTL UTMACMDFLUSH UTMALDG UTMAPF UTMAREDG "
     "UTMASTG"},
    {shared_memory, load, "ATOMS LDS LDSM"},
    {shared_memory, store, "STS STSM"},
    {shared_memory, unmodelled, "REDAS STAS UREDGR USTGR"},
    {local_memory, load, "LDL"},
    {local_memory, store, "STL"},
    {constant_memory, load, "LDC LDCU ULDC"},
    {texture, unmodelled, "SUATOM SULD SUQUERY SURED SUST TEX TEXS TLD TLD4 TLD4S TLDS TMML TXA TXD TXQ"},
    {warp, plain, "CREDUX REDUX SHFL"},
    {warp, irregular, "MATCH VOTE VOTEU"},
    {warp, unmodelled, "ELECT"},
    {barrier, no_result,
     "ACQBULK ACQSHMINIT BAR CGAERRBAR DEPBAR ERRBAR FENCE LDGDEPBAR MEMBAR UCGABAR_ARV UCGABAR_WAIT WARPGROUP "
     "WARPGROUPSET WARPSYNC ENDCOLLECTIVE"},
    {barrier, unmodelled, "ARRIVES B2R R2B SYNCS"},
    {control, no_result,
     "BPT BRA BREAK BRK BSSY BSYNC CAL CONT EXIT JCAL JMP KIL KILL NANOSLEEP PBK PCNT PEXIT PREEXIT PRET SSY SYNC "
     "YIELD"},
    {control, irregular, "BRX BRXU CALL JMX JMXU RET"},
    {control, plain, "BMOV"},
    {control, unmodelled, "LONGJMP PLONGJMP RPCMOV RTT"},
    {other, no_result, "NOP"},
    {other, load, "QSPC"},
    {other, unmodelled, "GETCRSPTR GETLMEMBASE PMTRIG SETCRSPTR SETCTAID SETLMEMBASE USETMAXREG USETSHMSZ"},
});

}  // namespace sass_table

struct ClassName {
    std::string_view in_json;
    std::string_view title;
};

constexpr std::array<ClassName, instruction_class_count> class_names{{
    {"fp32", "FP32"},
    {"fp64", "FP64"},
    {"fp16", "FP16"},
    {"tensor", "Tensor"},
    {"special_function", "Special function"},
    {"conversion", "Conversion"},
    {"integer", "Integer"},
    {"move", "Move"},
    {"uniform", "Uniform"},
    {"global_memory", "Global memory"},
    {"shared_memory", "Shared memory"},
    {"local_memory", "Local memory"},
    {"constant_memory", "Constant memory"},
    {"texture", "Texture"},
    {"warp", "Warp exchange"},
    {"barrier", "Barrier"},
    {"control", "Control"},
    {"other", "Other"},
    {"unknown", "Unknown"},
}};

}  // namespace

std::string_view to_string(InstructionClass kind) {
    return class_names.at(static_cast<std::size_t>(kind)).in_json;
}

std::string_view title_of(InstructionClass kind) {
    return class_names.at(static_cast<std::size_t>(kind)).title;
}

OpcodeFacts sass_opcode_facts(std::string_view opcode) {
    static const auto table = [] {
        std::unordered_map<std::string_view, OpcodeFacts> facts;
        for (const auto& [kind, shape, opcodes] : sass_table::groups) {
            for (const auto name : split(opcodes, ' ')) facts[name] = {kind, shape};
        }
        return facts;
    }();
    const auto found = table.find(opcode);
    return found == table.end() ? OpcodeFacts{} : found->second;
}

}  // namespace warpbench
