// Qt passes work between threads under locks that ThreadSanitizer cannot see. The linker sends our ways of doing
// that through here, where they are declared to it. The symbols are those of Qt 6.4.
#ifdef __SANITIZE_THREAD__

#include <sanitizer/tsan_interface.h>

#include <QCoreApplication>
#include <QThreadPool>
#include <functional>

#define INVOKE "_ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv"
#define START "_ZN11QThreadPool5startESt8functionIFvvEEi"
#define END_POOL "_ZN11QThreadPoolD1Ev"

bool realInvoke(QObject*, QtPrivate::QSlotObjectBase*, Qt::ConnectionType, void*) asm("__real_" INVOKE);
bool invoke(QObject*, QtPrivate::QSlotObjectBase*, Qt::ConnectionType, void*) asm("__wrap_" INVOKE);
void realStart(QThreadPool*, std::function<void()>, int) asm("__real_" START);
void start(QThreadPool*, std::function<void()>, int) asm("__wrap_" START);
void realEndPool(QThreadPool*) asm("__real_" END_POOL);
void endPool(QThreadPool*) asm("__wrap_" END_POOL);

namespace {

char eventQueue;
char poolQueue;
char finishedJobs;

/// Qt counts the references to a queued call, and the thread that drops the last one destroys the call. The sanitizer
/// cannot see that count, so it reports a race if the sender is the last. This event holds one more reference and is
/// delivered after the call, so the call is always destroyed on the thread that ran it.
class LastReference : public QEvent {
public:
    explicit LastReference(QtPrivate::QSlotObjectBase* slot) : QEvent(QEvent::User), slot_(slot) { slot_->ref(); }
    ~LastReference() override { slot_->destroyIfLastRef(); }

private:
    QtPrivate::QSlotObjectBase* slot_;
};

class Receiver : public QObject {
    __attribute__((no_sanitize("thread"))) bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        if (event->type() == QEvent::MetaCall || event->type() == QEvent::User) __tsan_acquire(&eventQueue);
        return false;
    }
};

void watchEvents() {
    static Receiver* const receiver = new Receiver;
    qApp->installEventFilter(receiver);
}

}  // namespace

Q_COREAPP_STARTUP_FUNCTION(watchEvents)

bool invoke(QObject* object, QtPrivate::QSlotObjectBase* slot, Qt::ConnectionType type, void* result) {
    auto* reference = new LastReference(slot);
    __tsan_release(&eventQueue);
    const bool isInvoked = realInvoke(object, slot, type, result);
    __tsan_release(&eventQueue);
    QCoreApplication::postEvent(qApp, reference);
    return isInvoked;
}

void start(QThreadPool* pool, std::function<void()> job, int priority) {
    // On the heap and never touched again here, so that all of it is written before the release.
    auto* handed = new std::function<void()>(std::move(job));
    __tsan_release(&poolQueue);
    const auto run = [handed]() __attribute__((no_sanitize("thread"))) {
        __tsan_acquire(&poolQueue);
        (*handed)();
        delete handed;
        __tsan_release(&finishedJobs);
    };
    realStart(pool, run, priority);
}

/// A pool's destructor waits for its jobs.
void endPool(QThreadPool* pool) {
    realEndPool(pool);
    __tsan_acquire(&finishedJobs);
}

#endif
