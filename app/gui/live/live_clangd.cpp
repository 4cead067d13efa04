#include "live/live_clangd.hpp"

#include "jobs/freed_elsewhere.hpp"
#include "support/hash.hpp"
#include "widgets/strings.hpp"

#include <algorithm>

namespace warpbench::gui {
namespace {

constexpr int mostClangdFailures = 3;
/// The headers of a large library can take clangd half a minute.
constexpr std::chrono::seconds clangdTimeLimit{90};
/// Each question sends the whole text, which the window's thread has to encode.
constexpr std::size_t mostBytesForClangd = mebibyte;
/// Each file costs clangd a second or more, and memory until it is taken back.
constexpr std::size_t mostFilesSearched = 40;

}  // namespace

LiveClangd::LiveClangd(const SourceFile& source, const ConfigChoice& config, const Machine& machine,
                       const LiveBuild& builds)
    : source_(source), config_(config), machine_(machine), builds_(builds) {
    for (QTimer* pause : {&optionsPause_, &refreshPause_}) {
        pause->setSingleShot(true);
        pause->setInterval(200);
    }
    exchangeTimer_.setSingleShot(true);
    connect(&optionsPause_, &QTimer::timeout, this, &LiveClangd::findOptions);
    connect(&refreshPause_, &QTimer::timeout, this, &LiveClangd::refresh);
    connect(&exchangeTimer_, &QTimer::timeout, this, &LiveClangd::exchange);
    for (const QSocketNotifier* notifier : {&input_, &output_, &log_})
        connect(notifier, &QSocketNotifier::activated, this, &LiveClangd::exchange);

    connect(&source, &SourceFile::opened, this, [this] {
        optionsLane_.cancel();
        setup_.config = {};
        setup_.options.clear();
        failures_ = 0;
    });
    connect(&config, &ConfigChoice::changed, this, [this] { optionsPause_.start(); });
    connect(&source, &SourceFile::activeChanged, this, &LiveClangd::refreshWhenIdle);
    connect(&builds, &LiveBuild::finished, this, &LiveClangd::refreshWhenIdle);
}

LiveClangd::~LiveClangd() {
    // The notifiers must not outlive their descriptors.
    for (QSocketNotifier* notifier : {&input_, &output_, &log_}) notifier->setEnabled(false);
}

void LiveClangd::setEnabled(bool enabled) {
    isEnabled_ = enabled;
    if (!enabled) stop();
    tryAgain();
}

void LiveClangd::tryAgain() {
    failures_ = 0;
    refreshWhenIdle();
}

bool LiveClangd::isCuda() const {
    return source_.snapshot().traits().is_cuda;
}

void LiveClangd::findOptions() {
    if (!isCuda() || !config_.context().isReady()) return;
    Input input = config_.input();
    input.snapshot = {input.snapshot.path, ""};
    optionsLane_.submit(
        [input, choices = config_.choices(), machine = machine_.setup(),
         last = setup_](const std::stop_token& stop) -> Result<Setup> {
            WB_CHECK(choices);
            WB_TRY(request, resolve(input, *choices, machine, stop));
            if (request.config() == last.config && !last.options.empty()) return last;
            WB_TRY(options, clang_options(request.toolkit(), request.config(), input.snapshot.path, stop));
            return Setup{request.config(), std::move(options), intrinsic_names(request.toolkit())};
        },
        [this](Result<Setup> found) {
            // While flags are half typed, the last options that could be read stay in use.
            if (found) {
                setup_ = std::move(*found);
                refreshWhenIdle();
            } else if (setup_.options.empty()) {
                setProblem(about("the build's flags could not be passed to clangd", found).error());
            }
        });
}

void LiveClangd::refreshWhenIdle() {
    refreshPause_.start();
}

void LiveClangd::refresh() {
    // When the build ends, this function is called again.
    if (builds_.isBuilding()) return;
    if (const Result<> started = start(); !started) return;
    giveOpenFiles(LanguageClient::Reading::at_once);
}

Result<> LiveClangd::start() {
    if (!isCuda()) return fail(ErrorKind::bad_input, "clangd reads only CUDA sources and their headers");
    if (!isEnabled_) {
        setProblem(Error{ErrorKind::tool_failure, "clangd is switched off in the preferences"});
    } else if (source_.active().content.text.size() > mostBytesForClangd ||
               source_.snapshot().text.size() > mostBytesForClangd) {
        setProblem(Error{ErrorKind::bad_input, "clangd is not used for a file of more than 1 MiB"});
    } else if (setup_.options.empty()) {
        return fail(problem_.value_or(Error{ErrorKind::tool_failure, "clangd is still starting"}));
    } else if (client_) {
        setProblem(std::nullopt);
    } else if (failures_ < mostClangdFailures) {
        auto started =
            find_clangd().and_then([](const fs::path& path) { return LanguageClient::start(path, clangdTimeLimit); });
        if (started) {
            client_ = std::move(*started);
            client_->on_skipped_lines = [this](const fs::path& /*file*/) { emit skippedLinesChanged(); };
        } else {
            // A clangd that cannot be started at all is not tried again.
            failures_ = mostClangdFailures;
        }
        setProblem(errorOf(started));
    }
    if (problem_) return fail(*problem_);
    if (!client_) return fail(ErrorKind::tool_failure, "clangd has failed too often; press Ctrl+B to try again");
    return {};
}

Result<LanguageClient*> LiveClangd::client() {
    WB_CHECK(start());
    // Texts would pile up behind a clangd that has stopped reading.
    if (client_->process().unsent_bytes() > 4 * mostBytesForClangd)
        return fail(ErrorKind::tool_failure, "clangd is not answering");
    giveOpenFiles(LanguageClient::Reading::when_asked);
    return client_.get();
}

void LiveClangd::giveOpenFiles(LanguageClient::Reading reading) {
    const fs::path& active = source_.active().path;
    std::vector<fs::path> wanted{active};
    for (const Tab& tab : source_.tabs()) {
        if (tab.path == active || tab.content.text.size() > mostBytesForClangd) continue;
        const bool isOfThisSource = tab.path == source_.snapshot().path || tab.owner == source_.snapshot().path;
        const LanguageClient::FileState* given = client_->state_of(tab.path);
        const bool staysOpen = isOfThisSource && given != nullptr && !tab.isReadOnly;
        if (!staysOpen && !source_.snapshot().headers.contains(tab.path)) continue;
        wanted.push_back(tab.path);
        // A file behind the active one keeps its options, or it would be read anew for nothing.
        client_->give(tab.path, tab.content.text, given != nullptr ? std::vector(given->options) : setup_.options,
                      LanguageClient::Reading::when_asked);
    }
    for (const fs::path& file : client_->files()) {
        if (searches_ == 0 && std::ranges::count(wanted, file) == 0) client_->take_back(file);
    }
    const LanguageClient::FileState* given = client_->state_of(active);
    const bool keepsOptions = given != nullptr && reading == LanguageClient::Reading::when_asked;
    client_->give(active, source_.active().content.text, keepsOptions ? given->options : optionsFor(active), reading);
    // Sending waits for the event loop, so that the caller's question goes out together with the texts.
    exchangeTimer_.start(0);
}

/// A header may rely on what the source declares before including it, so its options make clangd read that text first.
std::vector<std::string> LiveClangd::optionsFor(const fs::path& file) {
    std::vector<std::string> options = setup_.options;
    if (file == source_.snapshot().path || !builds_.latest()) return options;
    const auto starts = text_before_header(file, source_.snapshot(), builds_.latest()->header_texts);
    for (const FileStart& start : starts) {
        const auto copy = trim(start.text).empty() ? std::nullopt : copyOf(start);
        if (!copy) continue;
        options.push_back("-iquote" + start.file.parent_path().string());
        options.push_back("--include=" + copy->string());
    }
    return options;
}

/// The copy has the file's own name, because clangd identifies a constant or a static function partly by its file's
/// name.
std::optional<fs::path> LiveClangd::copyOf(const FileStart& start) {
    if (!scratch_) {
        auto created = ScratchFolder::create();
        if (!created) return std::nullopt;
        scratch_.emplace(std::move(*created));
    }
    fs::path copy = real_path(scratch_->path()) / hash_of(start.file.native() + start.text) / start.file.filename();
    if (originals_.contains(copy)) return copy;
    if (!make_folder(copy.parent_path()) || !write_file(copy, start.text, Durability::disposable)) return std::nullopt;
    originals_[copy] = start.file;
    return copy;
}

fs::path LiveClangd::originalOf(const fs::path& file) const {
    const auto found = originals_.find(file);
    return found == originals_.end() ? file : found->second;
}

void LiveClangd::withFilesNaming(
    const std::string& word, const std::function<void(Result<LanguageClient*>, const std::vector<fs::path>&)>& ask) {
    std::map<fs::path, std::string_view> texts{{source_.snapshot().path, ""}, {source_.active().path, ""}};
    const std::shared_ptr<const Build> build = builds_.latest();
    if (build) {
        for (const auto& [path, content] : build->header_texts) {
            const auto tab = source_.tabOf(path);
            texts[tab ? source_.tabs()[*tab].path : path] = content->text;
        }
    }
    for (const Tab& tab : source_.tabs()) {
        if (texts.contains(tab.path)) texts[tab.path] = tab.content.text;
    }
    std::erase_if(texts, [&word](const auto& file) { return find_word(file.second, word).empty(); });
    auto usable = client();
    if (usable && texts.size() > mostFilesSearched) {
        usable = fail(ErrorKind::bad_input, "{} appears in {} files, but at most {} can be searched", word,
                      texts.size(), mostFilesSearched);
    }
    if (!usable || texts.empty()) {
        ask(usable, {});
        return;
    }

    std::vector<fs::path> files;
    for (const auto& [path, text] : texts) {
        files.push_back(path);
        client_->give(path, text, optionsFor(path), LanguageClient::Reading::at_once);
    }
    ++searches_;
    // The outlines are asked for only as a signal: clangd sends one when it has read that file.
    const auto unread = std::make_shared<std::size_t>(files.size());
    for (const fs::path& file : files) {
        client_->outline(file, [this, unread, files, ask](const Result<std::vector<CodeSymbol>>& outline) {
            *unread -= 1;
            if (*unread > 0) return;
            ask(outline.map([this](const auto& /*symbols*/) { return client_.get(); }), files);
            // clangd answers the questions about one file in order. So when this last outline arrives, the question
            // that `ask` has put has been answered, and the search has ended.
            if (outline) {
                client_->outline(source_.active().path, [this](const auto& /*outline*/) { --searches_; });
            } else {
                --searches_;
            }
        });
    }
}

void LiveClangd::exchange() {
    if (!client_) return;
    // This reference keeps the client alive, because the handler of an answer may reset `client_`.
    const std::shared_ptr<LanguageClient> client = client_;
    const bool wasIntroduced = !client->version().empty();
    for (QSocketNotifier* notifier : {&input_, &output_, &log_}) notifier->setEnabled(false);
    if (const Result<> state = client->exchange(); !state) {
        ++failures_;
        stop();
        setProblem(state.error());
        if (failures_ < mostClangdFailures) refreshWhenIdle();
        return;
    }
    if (client_ != client) return;

    const ChildProcess::Descriptors streams = client->process().descriptors();
    input_.setSocket(streams.input);
    output_.setSocket(streams.output);
    log_.setSocket(streams.error);
    input_.setEnabled(client->process().unsent_bytes() > 0);
    output_.setEnabled(true);
    log_.setEnabled(true);
    if (client->awaits_answer()) exchangeTimer_.start(std::chrono::seconds(1));
    if (!wasIntroduced && !client->version().empty()) emit stateChanged();
}

void LiveClangd::stop() {
    for (QSocketNotifier* notifier : {&input_, &output_, &log_}) notifier->setEnabled(false);
    if (client_) client_->abandon();
    letGoElsewhere(client_);
    searches_ = 0;
    emit skippedLinesChanged();
}

void LiveClangd::setProblem(std::optional<Error> problem) {
    const bool isSame = problem.value_or(Error{}).message == problem_.value_or(Error{}).message;
    problem_ = std::move(problem);
    if (!isSame) emit stateChanged();
}

QString LiveClangd::version() const {
    return client_ ? toQt(client_->version()) : QString();
}

bool LiveClangd::isBusy() const {
    return optionsPause_.isActive() || optionsLane_.isBusy() || refreshPause_.isActive() ||
           (client_ && client_->awaits_answer());
}

const std::vector<TextRange>* LiveClangd::skippedLines() const {
    static const std::vector<TextRange> none;
    if (!client_) return &none;
    const LanguageClient::FileState* given = client_->state_of(source_.active().path);
    return given != nullptr && given->text == source_.active().content.text ? &given->skipped : nullptr;
}

}  // namespace warpbench::gui
