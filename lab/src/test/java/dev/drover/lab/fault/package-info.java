/** What the tests of faults share: seeded points, and a state whose half-way stages are known. */
package dev.drover.lab.fault;
