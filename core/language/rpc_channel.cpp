#include "language/rpc_channel.hpp"

#include "support/text.hpp"

namespace warpbench {

RpcChannel::RpcChannel(ChildProcess server, Listener listener, std::chrono::seconds time_limit)
    : server_(std::move(server)), listener_(std::move(listener)), time_limit_(time_limit) {}

void RpcChannel::send(nlohmann::json message) {
    message["jsonrpc"] = "2.0";
    const std::string body = message.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    server_.send(fmt::format("Content-Length: {}\r\n\r\n", body.size()));
    server_.send(body);
}

void RpcChannel::notify(std::string_view method, nlohmann::json parameters) {
    send({{"method", method}, {"params", std::move(parameters)}});
}

void RpcChannel::request(std::string_view method, nlohmann::json parameters, Reply reply) {
    ++last_id_;
    waiting_[last_id_] = {std::move(reply), Clock::now()};
    send({{"id", last_id_}, {"method", method}, {"params", std::move(parameters)}});
}

Result<> RpcChannel::exchange(std::chrono::milliseconds timeout) {
    server_.exchange_data(timeout);
    const Result<> state = read_messages().and_then([this] { return check_server(); });
    if (!state) fail_replies(state.error());
    constexpr std::size_t longest_log = 16384;
    if (log().size() > longest_log) log().erase(0, log().size() - longest_log);
    return state;
}

void RpcChannel::fail_replies(const Error& error) {
    // A reply may make a new request, so the list is emptied before any reply is called.
    std::map<int, Waiting> unanswered;
    unanswered.swap(waiting_);
    for (const auto& [id, waiting] : unanswered) waiting.reply(fail(error));
}

Result<> RpcChannel::read_messages() {
    constexpr std::string_view end_of_head = "\r\n\r\n";
    std::string& received = server_.standard_output();
    for (;;) {
        const std::size_t head = received.find(end_of_head);
        if (head == std::string::npos && received.size() <= mebibyte) return {};
        if (head == std::string::npos)
            return fail(ErrorKind::tool_failure, "clangd sent 1 MiB of text that is no message");
        const auto length =
            parse_number<std::size_t>(before(after(std::string_view(received).substr(0, head), "Length: "), "\r"));
        if (!length) return fail(ErrorKind::tool_failure, "clangd sent a message that has no length");
        if (*length > 256 * mebibyte)
            return fail(ErrorKind::tool_failure, "clangd sent a message larger than the limit of 256 MiB");
        const std::size_t body = head + end_of_head.size();
        if (received.size() - body < *length) return {};

        auto message = nlohmann::json::parse(std::string_view(received).substr(body, *length), nullptr, false);
        received.erase(0, body + *length);
        try {
            take(std::move(message));
        } catch (const nlohmann::json::exception& error) {
            return fail(ErrorKind::tool_failure, "clangd sent a message that cannot be read: {}", error.what());
        }
    }
}

void RpcChannel::take(nlohmann::json message) {
    if (message.contains("method")) {
        // A message with an id is a request. It is ignored, since we announce no capability that would invite one.
        if (!message.contains("id")) listener_(message.at("method").get<std::string>(), message["params"]);
        return;
    }
    const auto answered = waiting_.extract(message.at("id").get<int>());
    if (!answered) return;
    if (message.contains("error")) {
        answered.mapped().reply(fail(ErrorKind::bad_input, "{}", message["error"].value("message", "clangd failed")));
    } else {
        answered.mapped().reply(std::move(message["result"]));
    }
}

Result<> RpcChannel::check_server() {
    const ChildProcess::Descriptors streams = server_.descriptors();
    if (streams.output < 0 || streams.error < 0) {
        const ExitStatus status = server_.finish();
        const auto logged = split_lines(log());
        if (status.signal != 0 || logged.empty()) return fail(ErrorKind::tool_failure, "clangd {}", status.describe());
        return fail(ErrorKind::tool_failure, "clangd {}: {}", status.describe(), logged.back());
    }
    if (awaits_reply() && Clock::now() - waiting_.begin()->second.since > time_limit_)
        return fail(ErrorKind::tool_failure, "clangd gave no answer in {} s", time_limit_.count());
    return {};
}

}  // namespace warpbench
