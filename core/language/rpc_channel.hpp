#pragma once

#include "support/child_process.hpp"

#include <nlohmann/json.hpp>

#include <functional>
#include <map>

namespace warpbench {

/// The messages of the Language Server Protocol, exchanged with a child process. No call waits for the child, apart
/// from `exchange` when it is told to.
class RpcChannel {
public:
    using Reply = std::function<void(Result<nlohmann::json>)>;
    using Listener = std::function<void(const std::string& method, const nlohmann::json& parameters)>;

    RpcChannel(ChildProcess server, Listener listener, std::chrono::seconds time_limit);

    void notify(std::string_view method, nlohmann::json parameters);
    void request(std::string_view method, nlohmann::json parameters, Reply reply);
    /// Moves data both ways, and calls the replies and the listener. Once the server has ended, or has left a request
    /// unanswered for the time limit, it fails, and so do all replies.
    Result<> exchange(std::chrono::milliseconds timeout);
    void fail_replies(const Error& error);

    const ChildProcess& server() const { return server_; }
    bool awaits_reply() const { return !waiting_.empty(); }
    /// The end of what the server has logged. Callers may clear it.
    std::string& log() { return server_.standard_error(); }

private:
    struct Waiting {
        Reply reply;
        Clock::time_point since;
    };

    void send(nlohmann::json message);
    Result<> read_messages();
    void take(nlohmann::json message);
    Result<> check_server();

    ChildProcess server_;
    Listener listener_;
    std::chrono::seconds time_limit_;
    std::map<int, Waiting> waiting_;
    int last_id_ = 0;
};

}  // namespace warpbench
