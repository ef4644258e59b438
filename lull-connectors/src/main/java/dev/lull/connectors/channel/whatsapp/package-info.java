/** The WhatsApp Cloud API. */
package dev.lull.connectors.channel.whatsapp;
