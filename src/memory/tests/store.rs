use super::*;
use crate::host::{IoResult, LogPage, Store};
use async_trait::async_trait;
use std::{cell::Cell, cell::RefCell, time::Duration};

/// Shows a record only once `catch_up` has been called, and then twice and out of order.
#[derive(Default)]
struct LaggingStore {
    records: RefCell<Vec<[String; 3]>>,
    visible: Cell<usize>,
}

impl LaggingStore {
    fn catch_up(&self) {
        self.visible.set(self.records.borrow().len());
    }

    fn seen_in(&self, space: &str) -> Vec<[String; 3]> {
        self.records
            .borrow()
            .iter()
            .take(self.visible.get())
            .filter(|record| record[0] == space)
            .cloned()
            .collect()
    }
}

#[async_trait(?Send)]
impl Store for LaggingStore {
    async fn append(
        &self,
        space: &str,
        log: &str,
        _: &str,
        record: &str,
        _: Option<Duration>,
    ) -> IoResult<()> {
        self.records.borrow_mut().push([space, log, record].map(str::to_owned));
        Ok(())
    }

    async fn read(&self, space: &str, log: &str) -> IoResult<Vec<String>> {
        let records = self.seen_in(space).into_iter().rev().filter(|record| record[1] == log);
        Ok(records.flat_map(|[.., record]| [record.clone(), record]).collect())
    }

    async fn list(&self, space: &str, _: Option<&str>, _: usize) -> IoResult<LogPage> {
        let mut logs: Vec<_> = self.seen_in(space).into_iter().map(|[_, log, _]| log).collect();
        logs.dedup();
        Ok(LogPage { logs, cursor: None })
    }

    async fn delete(&self, _: &str, _: &str) -> IoResult<()> {
        panic!("memory deletes nothing")
    }
}

fn location(store: &Rc<LaggingStore>) -> Story {
    let mut world = World::default();
    (world.host.files, world.host.disk, world.host.store) = (None, None, Some(store.clone() as _));
    Story::in_world(world, &[], &[])
}

fn token(name: &str, team: Option<&str>) -> Caller {
    Caller {
        name: Some(name.into()),
        team: team.map(Into::into),
        level: Level::Write,
        remote: true,
    }
}

fn count(story: &Story, caller: &Caller) -> usize {
    story.call_as(caller, "smart_search", json!({"query": "walrus"})).unwrap()["results"]
        .as_array()
        .unwrap()
        .len()
}

#[test]
fn a_team_shares_a_memory_that_nobody_else_sees() {
    let store = Rc::default();
    let (here, there) = (location(&store), location(&store));
    let (ann, bob) = (token("ann", Some("red")), token("bob", Some("red")));
    here.call_as(&ann, "quicksave", json!({"summary": "walrus one"})).unwrap();
    assert_eq!((count(&here, &ann), count(&there, &bob)), (1, 0));
    there.world.clock.advance(Duration::from_secs(1));
    there.call_as(&bob, "quicksave", json!({"summary": "walrus two"})).unwrap();
    store.catch_up();
    assert_eq!((count(&here, &ann), count(&there, &bob)), (2, 2));
    assert_eq!(
        (count(&here, &token("red", None)), count(&here, &token("ann", Some("blue")))),
        (0, 0)
    );
}

#[test]
fn a_damaged_record_is_skipped_and_reported() {
    let store: Rc<LaggingStore> = Rc::default();
    location(&store).save("walrus");
    let [space, log, record] = store.records.borrow()[0].clone();
    store.records.borrow_mut().push([space, log, crate::text::prefix(&record, 20).into()]);
    store.catch_up();
    let found = location(&store).call("smart_search", json!({"query": "walrus"}));
    assert_eq!(found["results"].as_array().unwrap().len(), 1);
    assert!(found["meta"]["warnings"][0].as_str().unwrap().contains("damaged"));
}

#[test]
fn without_files_secret_mode_is_a_setting() {
    let refusal =
        location(&Rc::default()).try_call("set_secret_mode", json!({"enabled": true})).unwrap_err();
    assert!(refusal.message.contains("ATHENA_SECRET_MODE"));
}
