/** Runs Lull inside a Spring Boot application, on that application's database and beans. */
package dev.lull.spring;
