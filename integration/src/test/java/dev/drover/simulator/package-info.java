/**
 * Thousands of agents in one process, to put a load on a real controller. Each has its own key and
 * connection, and a machine that exists only in memory. One thread runs them all.
 */
package dev.drover.simulator;
