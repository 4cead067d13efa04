#include "protocol/messages.hpp"

#include "harness/sandbox.hpp"

namespace warpbench::test {
namespace {

TEST(Protocol, AMessageArrivesWholeHoweverItIsCutUp) {
    const Launch launch{.kernel = "k",
                        .grid = {1, 2, 3},
                        .cluster = Dimensions{2, 1, 1},
                        .cooperative = true,
                        .buffers = {{"x", ScalarType::bf16, 1ULL << 40U, Fill::random, -0.5, std::int64_t{3}, 4, 5,
                                     DataFile{"/a", "s"}, true, DataFile{"/b", "t"}, "symbol"}},
                        .arguments = {{"\xFF\x01", {{8, 0}}}},
                        .assignments = {{"v", {"\x80"}}},
                        .seed = 8,
                        .bytes = 9.5,
                        .tolerance = Tolerance{1e-3, 1e-4, 2}};
    const std::string binary("\177ELF\0\xFF", 6);
    std::string stream;
    std::vector<Message> received;
    for (const char byte :
         encode(MeasureRequest{{{binary, "ptx", {90, 'a'}, launch}}}) + encode(Error{ErrorKind::kernel_fault, "why"})) {
        stream += byte;
        if (auto message = must(take_message(stream))) received.push_back(*message);
    }
    ASSERT_EQ(received.size(), 2);
    const auto& request = std::get<MeasureRequest>(received[0]).sides.at(0);
    EXPECT_EQ(request.cubin, binary);
    EXPECT_EQ(request.target.name(), "sm_90a");
    EXPECT_EQ(request.launch, launch);
    EXPECT_EQ(std::get<Error>(received[1]).kind, ErrorKind::kernel_fault);
    EXPECT_THAT(stream, IsEmpty());
}

TEST(Protocol, EveryKindOfErrorSurvivesAndTheNextNumberIsRefused) {
    std::uint8_t number = 0;
    for (; !to_string(static_cast<ErrorKind>(number)).empty(); ++number) {
        const auto kind = static_cast<ErrorKind>(number);
        SCOPED_TRACE(std::string(to_string(kind)));
        std::string stream = encode(Error{kind, "why"});
        const auto message = must(take_message(stream));
        ASSERT_TRUE(message.has_value());
        EXPECT_EQ(std::get<Error>(*message).kind, kind);
    }
    ASSERT_GT(number, 0);
    std::string past_the_last = encode(Error{static_cast<ErrorKind>(number), "why"});
    EXPECT_THAT(error_of(take_message(past_the_last)), HasSubstr("out of range"));
}

/// Sends a request with one buffer, and returns whether the other end accepts it.
bool is_accepted(std::size_t type, std::size_t fill) {
    Buffer buffer{};
    buffer.type = static_cast<ScalarType>(type);
    buffer.fill = static_cast<Fill>(fill);
    RunnableKernel kernel{};
    kernel.launch.buffers.push_back(buffer);
    MeasureRequest request;
    request.sides.push_back(kernel);
    std::string stream = encode(request);
    return take_message(stream).has_value();
}

TEST(Protocol, EveryTypeAndFillIsAcceptedAndTheNextNumberIsRefused) {
    for (std::size_t type = 0; type < scalar_type_names.size(); ++type) EXPECT_TRUE(is_accepted(type, 0)) << type;
    for (std::size_t fill = 0; fill < fill_names.size(); ++fill) EXPECT_TRUE(is_accepted(0, fill)) << fill;
    EXPECT_FALSE(is_accepted(scalar_type_names.size(), 0));
    EXPECT_FALSE(is_accepted(0, fill_names.size()));
}

TEST(Protocol, NoiseIsAnErrorThatQuotesIt) {
    std::string banner = "Welcome";
    EXPECT_THAT(error_of(take_message(banner)), HasSubstr("got: Welcome"));
    std::string damaged = encode(Hello{});
    damaged[13] = '\x17';
    EXPECT_THAT(error_of(take_message(damaged)), HasSubstr("damaged"));
}

}  // namespace
}  // namespace warpbench::test
