//! Timing jobs beside each other, with the heap that they take.

use std::time::Instant;

use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// The shortest time and the highest peak of the heap over some runs.
#[derive(Clone, Copy)]
pub struct Cost {
    milliseconds: f64,
    megabytes: f64,
}

impl Cost {
    /// Takes the jobs in turn, so that a busy machine slows them alike.
    pub fn of<const N: usize>(runs: usize, jobs: [&dyn Fn(); N]) -> [Self; N] {
        let mut costs = [Self {
            milliseconds: f64::INFINITY,
            megabytes: 0.0,
        }; N];
        for _ in 0..runs {
            for (job, cost) in jobs.iter().zip(&mut costs) {
                HEAP.reset_peak_usage();
                let before = HEAP.current_usage();
                let start = Instant::now();
                job();
                cost.milliseconds = cost.milliseconds.min(start.elapsed().as_secs_f64() * 1e3);
                cost.megabytes = cost
                    .megabytes
                    .max((HEAP.peak_usage() - before) as f64 / 1e6);
            }
        }
        costs
    }

    pub fn print(self, what: &str) {
        println!(
            "{what:<44} {:>8.2} ms {:>8.2} MB",
            self.milliseconds, self.megabytes
        );
    }

    pub fn print_beside(self, what: &str, base: Self) {
        self.print(what);
        let time = self.milliseconds / base.milliseconds;
        let memory = self.megabytes / base.megabytes;
        println!("{:<44} {time:>8.2} x  {memory:>8.2} x", "  ratio");
    }
}
