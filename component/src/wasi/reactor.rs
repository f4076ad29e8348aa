//! Runs futures over `wasi:io/poll`.

use std::cell::RefCell;
use std::future::poll_fn;
use std::pin::pin;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::{Context, Poll, Wake, Waker};
use wasip2::io::poll::{Pollable, poll};

struct Wait {
    pollable: Pollable,
    /// `None` once the pollable is ready.
    waker: RefCell<Option<Waker>>,
}

thread_local! {
    /// Weak, because a host traps if a resource is dropped before its pollable.
    static WAITS: RefCell<Vec<Weak<Wait>>> = const { RefCell::new(Vec::new()) };
}

/// Waits until `pollable` is ready. Dropping the future drops the pollable.
pub async fn ready(pollable: Pollable) {
    let wait = Rc::new(Wait { pollable, waker: RefCell::new(Some(Waker::noop().clone())) });
    WAITS.with_borrow_mut(|waits| waits.push(Rc::downgrade(&wait)));
    poll_fn(|context| match wait.waker.borrow_mut().as_mut() {
        Some(waker) => {
            waker.clone_from(context.waker());
            Poll::Pending
        }
        None => Poll::Ready(()),
    })
    .await;
}

struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Relaxed);
    }
}

pub fn block_on<T>(work: impl Future<Output = T>) -> T {
    let woken = Arc::new(Woken(AtomicBool::new(false)));
    let waker = Waker::from(woken.clone());
    let mut work = pin!(work);
    loop {
        if let Poll::Ready(value) = work.as_mut().poll(&mut Context::from_waker(&waker)) {
            WAITS.with_borrow_mut(|waits| waits.retain(|wait| wait.strong_count() > 0));
            return value;
        }
        while !woken.0.swap(false, Relaxed) {
            wake_the_ready();
        }
    }
}

/// Blocks until something that is waited for is ready.
fn wake_the_ready() {
    let waits: Vec<_> = WAITS.with_borrow_mut(|waits| {
        waits.retain(|wait| wait.upgrade().is_some_and(|wait| wait.waker.borrow().is_some()));
        waits.iter().filter_map(Weak::upgrade).collect()
    });
    let pollables: Vec<_> = waits.iter().map(|wait| &wait.pollable).collect();
    for index in poll(&pollables) {
        if let Some(waker) = waits.get(index as usize).and_then(|wait| wait.waker.take()) {
            waker.wake();
        }
    }
}
